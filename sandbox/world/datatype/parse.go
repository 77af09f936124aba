package datatype

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// Written lists the types that a world file can hold, as in {"Vector3": [1, 2, 3]}.
func Written() []string {
	return []string{"Vector2", "Vector3", "CFrame", "Color3", "UDim", "UDim2", "Enum"}
}

// Parse builds a value of one of the [Written] types, or of "Enum.Name", from a
// list of numbers or from a text. Nil gives the type's default.
func Parse(typeName string, from any) (lua.Value, bool) {
	text, isText := from.(string)
	if enumName, ok := strings.CutPrefix(typeName, "Enum"); ok {
		if enumName = strings.TrimPrefix(enumName, "."); enumName == "" {
			enumName, text, _ = strings.Cut(strings.TrimPrefix(text, "Enum."), ".")
		}
		var name lua.Value
		if from != nil {
			name = lua.String(text)
		}
		if item := Item(enumName, name); item != nil {
			return item.value, true
		}
		return nil, false
	}
	if isText {
		color, ok := colorOfHex(text)
		return Box(color), ok && typeName == "Color3"
	}
	items, ok := from.([]any)
	n := make([]float64, len(items), len(items)+4)
	for i := 0; ok && i < len(items); i++ {
		n[i], ok = items[i].(float64)
	}
	if !ok && from != nil {
		return nil, false
	}
	padded := n[:4]
	v := Vector3{float32(padded[0]), float32(padded[1]), float32(padded[2])}
	sized := func(value any, size int) (lua.Value, bool) { return Box(value), from == nil || len(n) == size }
	switch typeName {
	case "Vector2":
		return sized(Vector2(v), 2)
	case "Vector3":
		return sized(v, 3)
	case "Color3":
		return sized(Color3(v), 3)
	case "UDim":
		return sized(newDim(padded[0], padded[1]), 2)
	case "UDim2":
		return sized(UDim2{newDim(padded[0], padded[1]), newDim(padded[2], padded[3])}, 4)
	}
	f, ok := frameOf(n)
	return Box(f), ok && typeName == "CFrame"
}
