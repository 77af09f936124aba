package datatype

import (
	"math"
	"math/rand/v2"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/geometry"
)

// random is a Random. Its draws repeat for a seed, but are not the engine's.
type random struct{ source rand.PCG }

func draws(t *lua.Thread) *rand.Rand { return rand.New(&arg[*random](t, 1).source) }

func (r *registry) addRandom() {
	describe(r, description[*random]{
		name: "Random", text: func(*random) string { return "Random" },
		methods: lua.Functions{
			{"Clone", of1(func(r *random) *random { return new(*r) })},
			{"NextNumber", giving(func(t *lua.Thread) float64 {
				return geometry.Lerp(t.OptFloat(2, 0), t.OptFloat(3, 1), draws(t).Float64())
			})},
			{"NextInteger", giving(func(t *lua.Thread) float64 {
				low, high := float64(t.CheckInt(2)), float64(t.CheckInt(3))
				return min(low, high) + math.Floor(draws(t).Float64()*(math.Abs(high-low)+1))
			})},
			{"NextUnitVector", giving(func(t *lua.Thread) Vector3 {
				return Vector3{}.Map(func(float64) float64 { return draws(t).NormFloat64() }).Unit()
			})},
			{"Shuffle", func(t *lua.Thread) int {
				list := t.CheckTable(2)
				t.CheckWritable(list)
				draws(t).Shuffle(int(list.Len()), func(i, j int) {
					t.Meter().Poll()
					a, b := list.GetInt(int64(i+1)), list.GetInt(int64(j+1))
					list.SetInt(int64(i+1), b)
					list.SetInt(int64(j+1), a)
				})
				return 0
			}},
		},
	})
	r.publish("Random", lua.Functions{{"new", giving(func(t *lua.Thread) *random {
		seed := t.Arg(1)
		if lua.IsNil(seed) { // from math.random, so that runs repeat
			seed = t.Call1(t.Index(t.VM().Loaded.GetString("math"), lua.String("random")), lua.Int(1<<53))
		}
		n, ok := lua.ToFloat(seed)
		if !ok {
			t.TypeError(1, "number")
		}
		return &random{*rand.NewPCG(math.Float64bits(math.Floor(n)), 0)}
	})}})
}
