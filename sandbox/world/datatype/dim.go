package datatype

import (
	"fmt"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/geometry"
)

// UDim is a share of a length, plus pixels.
type UDim struct {
	scale  float32
	offset int32
}

// UDim2 is a [UDim] for each of x and y.
type UDim2 [2]UDim

func newDim(scale, offset float64) UDim { return UDim{float32(scale), int32(int64(offset))} }

func (d UDim) text() string        { return fmt.Sprintf("%s, %d", numbers(6, d.scale), d.offset) }
func (d UDim) plus(e UDim) UDim    { return UDim{d.scale + e.scale, d.offset + e.offset} }
func (d UDim) negated() UDim       { return UDim{0 - d.scale, -d.offset} }
func (d UDim2) plus(e UDim2) UDim2 { return UDim2{d[0].plus(e[0]), d[1].plus(e[1])} }
func (d UDim2) negated() UDim2     { return UDim2{d[0].negated(), d[1].negated()} }

func (d UDim2) lerp(e UDim2, k float64) UDim2 {
	for i := range d {
		d[i] = newDim(geometry.Lerp(float64(d[i].scale), float64(e[i].scale), k), geometry.Lerp(float64(d[i].offset), float64(e[i].offset), k))
	}
	return d
}

func sums[T any](plus func(T, T) T, negated func(T) T) lua.Functions {
	return lua.Functions{{"__add", of2(plus)}, {"__unm", of1(negated)}, {"__sub", of2(func(a, b T) T { return plus(a, negated(b)) })}}
}

func dimArg(t *lua.Thread, n int) UDim { return newDim(t.OptFloat(n, 0), t.OptFloat(n+1, 0)) }

func (r *registry) addDims() {
	describe(r, description[UDim]{
		name: "UDim", text: UDim.text, operators: sums(UDim.plus, UDim.negated),
		fields: map[string]func(UDim) any{"Scale": func(d UDim) any { return d.scale }, "Offset": func(d UDim) any { return int(d.offset) }},
	})
	r.publish("UDim", lua.Functions{{"new", giving(func(t *lua.Thread) UDim { return dimArg(t, 1) })}})

	x, y := func(d UDim2) any { return d[0] }, func(d UDim2) any { return d[1] }
	describe(r, description[UDim2]{
		name: "UDim2", operators: sums(UDim2.plus, UDim2.negated), methods: lua.Functions{{"Lerp", of3(UDim2.lerp)}},
		text:   func(d UDim2) string { return "{" + d[0].text() + "}, {" + d[1].text() + "}" },
		fields: map[string]func(UDim2) any{"X": x, "Y": y, "Width": x, "Height": y},
	})
	r.publish("UDim2", lua.Functions{
		{"new", giving(func(t *lua.Thread) UDim2 {
			if x, ok := lua.DataOf[UDim](t.Arg(1)); ok {
				return UDim2{x, arg[UDim](t, 2)}
			}
			return UDim2{dimArg(t, 1), dimArg(t, 3)}
		})},
		{"fromScale", of2(func(x, y float64) UDim2 { return UDim2{newDim(x, 0), newDim(y, 0)} })},
		{"fromOffset", of2(func(x, y float64) UDim2 { return UDim2{newDim(0, x), newDim(0, y)} })},
	})
}
