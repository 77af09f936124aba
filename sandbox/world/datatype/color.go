package datatype

import (
	"encoding/hex"
	"math"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// Color3 is red, green and blue, each from 0 to 1.
type Color3 Vector3

func colorOfHex(text string) (Color3, bool) {
	if text = strings.TrimPrefix(text, "#"); len(text) == 3 {
		text = string([]byte{text[0], text[0], text[1], text[1], text[2], text[2]})
	}
	b, err := hex.DecodeString(text)
	if err != nil || len(b) != 3 {
		return Color3{}, false
	}
	return Color3{float32(b[0]) / 255, float32(b[1]) / 255, float32(b[2]) / 255}, true
}

func (c Color3) hex() string {
	v := Vector3(c).Map(func(x float64) float64 { return math.Round(min(max(x, 0), 1) * 255) })
	return hex.EncodeToString([]byte{byte(v[0]), byte(v[1]), byte(v[2])})
}

func colorOfHSV(hue, saturation, value float64) Color3 {
	return Color3(Vector3{5, 3, 1}.Map(func(offset float64) float64 {
		sector := math.Mod(offset+(hue-math.Floor(hue))*6, 6)
		return value - value*saturation*max(0, min(sector, 4-sector, 1))
	}))
}

func toHSV(t *lua.Thread) int {
	c := arg[Color3](t, 1)
	value := slices.Max(c[:])
	spread, top := value-slices.Min(c[:]), slices.Index(c[:], value)
	if spread == 0 || top < 0 {
		return returnAll(t, 0, 0, value)
	}
	hue := float64(2*float32(top)+(c[(top+1)%3]-c[(top+2)%3])/spread) / 6
	return returnAll(t, float32(hue-math.Floor(hue)), spread/value, value)
}

func (r *registry) addColor() {
	fields := map[string]func(Color3) any{}
	for i, name := range "RGBrgb" {
		fields[string(name)] = func(c Color3) any { return c[i%3] }
	}
	describe(r, description[Color3]{
		name: "Color3", text: func(c Color3) string { return numbers(6, c[:]...) }, fields: fields,
		methods: lua.Functions{
			{"Lerp", of3(func(a, b Color3, k float64) Color3 { return Color3(Vector3(a).Lerp(Vector3(b), k)) })},
			{"ToHSV", toHSV}, {"ToHex", of1(Color3.hex)},
		},
	})
	r.publish("Color3", lua.Functions{
		{"new", giving(func(t *lua.Thread) Color3 { return Color3(components(t, 1, 3)) })},
		{"fromRGB", giving(func(t *lua.Thread) Color3 {
			return Color3(components(t, 1, 3).Map(func(x float64) float64 { return x / 255 }))
		})},
		{"fromHSV", of3(colorOfHSV)}, {"toHSV", toHSV},
		{"fromHex", giving(func(t *lua.Thread) Color3 {
			c, ok := colorOfHex(t.CheckString(1))
			if !ok {
				t.Errorf("Unable to convert characters to hex value")
			}
			return c
		})},
	})
}
