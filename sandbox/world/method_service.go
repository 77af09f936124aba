package world

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/risu/luajson"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
	"github.com/vaude-bench/vaude/sandbox/world/task"
)

// serviceMethods are those of services, and of classes with a behaviour of their own.
func serviceMethods() methods {
	always := func(answer bool) func(call) any { return func(call) any { return answer } }
	noted := func(c call) any { c.audit.called(c); return nil }
	playing := func(on bool, signal string) func(call) any {
		return func(c call) any {
			c.set(c.t, c.self, "Playing", lua.Bool(on))
			c.emit(c.t, c.self, signal)
			return nil
		}
	}
	isPlayer := func(i *Instance) bool { return i.class.isA("Player") }
	all := methods{
		"DataModel:FindService": func(c call) any { return c.service(c.text(1)) },
		"DataModel:GetService": func(c call) any {
			service := c.service(c.text(1))
			if service == nil {
				c.t.Errorf("'%s' is not a valid Service name, or is not modelled in the bench", c.text(1))
			}
			return service
		},
		"DataModel:IsLoaded": always(true), "RunService:IsRunning": always(true),
		"RunService:IsServer": always(true), "RunService:IsClient": always(false), "RunService:IsStudio": always(false),
		"Players:GetPlayers": func(c call) any { return only(slices.Values(c.self.children), isPlayer) },
		"Players:GetPlayerFromCharacter": func(c call) any {
			return findIn(slices.Values(c.self.children), func(i *Instance) bool {
				return isPlayer(i) && !lua.IsNil(c.arg(1)) && i.get("Character") == c.arg(1)
			})
		},
		"Player:Kick": noted, "BaseRemoteEvent:FireClient": noted, "BaseRemoteEvent:FireAllClients": noted, "BaseRemoteEvent:FireServer": noted,
		"BindableEvent:Fire":      func(c call) any { c.emit(c.t, c.self, "Event", c.args...); return nil },
		"BindableFunction:Invoke": func(c call) any { return c.invoke(c.t, c.self, "OnInvoke", c.args) },
		"Sound:Play":              playing(true, "Played"), "Sound:Stop": playing(false, "Stopped"),
		"Humanoid:TakeDamage": func(c call) any {
			health, _ := lua.ToFloat(c.self.get("Health"))
			c.set(c.t, c.self, "Health", lua.Float(max(health-c.number(1, 0), 0)))
			return nil
		},
		"Debris:AddItem": func(c call) any {
			item := c.instance(1)
			c.tasks.After(c.number(2, 10), func(t *lua.Thread) { c.guarded(t, func() { c.destroy(t, item) }) })
			return nil
		},
		"HttpService:JSONEncode": func(c call) any { return luajson.Encode(c.t, c.arg(1)) },
		"HttpService:JSONDecode": func(c call) any { return luajson.Decode(c.t, c.text(1)) },
		"HttpService:GenerateGUID": func(c call) any {
			n, m := c.random.Uint64(), c.random.Uint64()
			guid := fmt.Sprintf("%08X-%04X-4%03X-A%03X-%012X", n>>32, uint16(n>>16), n&0xFFF, m>>52, m&(1<<48-1))
			if c.arg(1) != lua.Value(lua.False) {
				return "{" + guid + "}"
			}
			return guid
		},
		"TweenService:Create": createTween,
		"Tween:Play":          playTween,
		"Tween:Pause":         func(c call) any { c.stopTween(c.t, "Paused"); return nil },
		"Tween:Cancel":        func(c call) any { c.stopTween(c.t, "Cancelled"); return nil },
	}
	const disabled = `HttpService:GetAsync HttpService:PostAsync HttpService:RequestAsync HttpService:GetSecret
		Players:BanAsync Players:UnbanAsync BadgeService:AwardBadge BadgeService:AwardBadgeAsync`
	for path := range strings.FieldsSeq(disabled) {
		all[path] = func(c call) any {
			c.audit.called(c)
			c.t.Errorf("%s is disabled", path)
			return nil
		}
	}
	return all
}

// service returns the child of game that has a class or, failing that, a name.
func (w *World) service(name string) *Instance {
	if service := findIn(slices.Values(w.Game.children), func(i *Instance) bool { return i.class.name == name }); service != nil {
		return service
	}
	return w.Game.child(name)
}

// invoke calls the function that a script assigned to a callback.
func (w *World) invoke(t *lua.Thread, i *Instance, name string, args []lua.Value) []lua.Value {
	if lua.IsNil(i.get(name)) {
		t.Errorf("%s.%s has no function, so the engine would wait for ever", i.FullName(), name)
	}
	results := w.CallBack(t, name, i.get(name), args)
	w.audit.calledBack(t, i, name, results)
	return results
}

// A tween keeps its goals, and a count of its starts and stops, among its values.
const (
	tweenGoals = "tween goals"
	tweenRun   = "tween run"
)

func createTween(c call) any {
	target := c.instance(1)
	data[datatype.TweenInfo](c, 2, "TweenInfo")
	goals, ok := c.arg(3).(*lua.Table)
	c.need(ok, 3, "table")
	for name, goal := range goals.All() {
		checked(c.t, target, name.String(), goal)
	}
	tween := c.create(c.t, classes().classes["Tween"])
	tween.values = map[string]lua.Value{"Instance": target.Value(), "TweenInfo": c.arg(2), tweenGoals: goals}
	return tween
}

// playTween sets the goals when the time is up. The values between are not modelled.
func playTween(c call) any {
	info, ok := lua.DataOf[datatype.TweenInfo](c.self.get("TweenInfo"))
	goals, hasGoals := c.self.values[tweenGoals].(*lua.Table)
	if !ok || !hasGoals {
		c.t.Errorf("this Tween did not come from TweenService:Create")
	}
	run, length := c.tweenState("Playing"), info.Time
	if info.Reverses {
		length *= 2
	}
	if length = (length + info.Delay) * float64(info.Repeats+1); info.Repeats < 0 {
		length = math.Inf(1)
	}
	c.tasks.After(length, func(t *lua.Thread) {
		if c.self.values[tweenRun] != run {
			return
		}
		for name, goal := range goals.All() {
			if !info.Reverses {
				c.guarded(t, func() { c.set(t, instanceOf(c.self.get("Instance")), name.String(), goal) })
			}
		}
		c.stopTween(t, "Completed")
	})
	return nil
}

// tweenState sets a tween's state, and returns what identifies this run of it.
func (c call) tweenState(state string) lua.Value {
	c.self.store("PlaybackState", datatype.Box(datatype.Item("PlaybackState", lua.String(state))))
	c.self.store(tweenRun, new(lua.Table))
	return c.self.values[tweenRun]
}

func (c call) stopTween(t *lua.Thread, state string) {
	if c.tweenState(state); state != "Paused" {
		c.emit(t, c.self, "Completed", c.self.get("PlaybackState"))
	}
}

// startSteps fires RunService's signals for each frame, while a thread waits for
// one or anything else keeps the clock going.
func (w *World) startSteps() {
	if w.stepping {
		return
	}
	w.stepping = true
	w.tasks.After(task.Frame, func(t *lua.Thread) {
		service, waited := w.service("RunService"), false
		w.emit(t, service, "Stepped", lua.Float(w.tasks.Now), lua.Float(task.Frame))
		for _, name := range []string{"PreSimulation", "PostSimulation", "Heartbeat"} {
			w.emit(t, service, name, lua.Float(task.Frame))
		}
		for _, s := range service.signals {
			waited = waited || s.waiting > 0
		}
		if w.stepping = false; waited || w.tasks.Pending() > 0 || !math.IsInf(w.tasks.Until, 1) {
			w.startSteps()
		}
	})
}
