package datatype

import (
	"fmt"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// TweenInfo says how a tween runs.
type TweenInfo struct {
	Time, Delay      float64
	Repeats          int
	Reverses         bool
	style, direction *EnumItem
}

func (r *registry) addTweenInfo() {
	describe(r, description[TweenInfo]{
		name: "TweenInfo",
		text: func(i TweenInfo) string {
			return fmt.Sprintf("Time:%g DelayTime:%g RepeatCount:%d Reverses:%t EasingDirection:%s EasingStyle:%s",
				i.Time, i.Delay, i.Repeats, i.Reverses, i.direction.Name, i.style.Name)
		},
		fields: map[string]func(TweenInfo) any{
			"Time": func(i TweenInfo) any { return i.Time }, "DelayTime": func(i TweenInfo) any { return i.Delay },
			"RepeatCount": func(i TweenInfo) any { return i.Repeats }, "Reverses": func(i TweenInfo) any { return i.Reverses },
			"EasingStyle": func(i TweenInfo) any { return i.style }, "EasingDirection": func(i TweenInfo) any { return i.direction },
		},
	})
	r.publish("TweenInfo", lua.Functions{{"new", giving(func(t *lua.Thread) TweenInfo {
		return TweenInfo{
			Time: t.OptFloat(1, 1), style: enumArg(t, 2, "EasingStyle", "Quad"), direction: enumArg(t, 3, "EasingDirection", "Out"),
			Repeats: int(t.OptInt(4, 0)), Reverses: lua.Truthy(t.Arg(5)), Delay: t.OptFloat(6, 0),
		}
	})}})
}
