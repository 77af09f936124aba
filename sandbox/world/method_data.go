package world

import (
	"cmp"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
)

// dataMethods read and write what an Instance holds beside its properties.
func dataMethods() methods {
	all := methods{
		"Instance:GetAttribute":              func(c call) any { return c.attributes().GetString(c.text(1)) },
		"Instance:GetAttributes":             func(c call) any { return c.attributes() },
		"Instance:SetAttribute":              setAttribute,
		"Instance:GetAttributeChangedSignal": func(c call) any { return &c.self.signal(attributeSignal + c.text(1)).raw },
		"Instance:GetPropertyChangedSignal": func(c call) any {
			if m := c.self.member(c.text(1)); m == nil || m.kind != propertyMember {
				c.t.Errorf("%s is not a valid property name.", c.text(1))
			}
			return &c.self.signal(propertySignal + c.text(1)).raw
		},
		"PVInstance:GetPivot": func(c call) any { return pivotOf(c.self) },
		"PVInstance:PivotTo":  pivotTo,
		"CollectionService:GetTagged": func(c call) any {
			tag := c.text(1)
			return only(c.Game.family(), func(i *Instance) bool { return slices.Contains(i.tags, tag) })
		},
	}
	for name, act := range tagMethods() {
		all["Instance:"+name] = act
		all["CollectionService:"+name] = func(c call) any {
			c.self, c.args = c.instance(1), c.args[1:]
			return act(c)
		}
	}
	return all
}

func (c call) attributes() *lua.Table {
	c.self.attributes = cmp.Or(c.self.attributes, lua.NewTable(0, 0))
	return c.self.attributes
}

func setAttribute(c call) any {
	name, v := c.text(1), c.arg(2)
	if slices.Contains([]string{"table", "function", "thread", "userdata", "Instance"}, rawTypeOf(v)) {
		c.t.Errorf("%s is not a supported attribute type", rawTypeOf(v))
	}
	if !c.t.Equal(c.attributes().GetString(name), v) {
		c.attributes().SetString(name, v)
		c.audit.changed(c.t, c.self, attributeSignal+name, v)
		c.emit(c.t, c.self, attributeSignal+name)
		c.emit(c.t, c.self, "AttributeChanged", lua.String(name))
	}
	return nil
}

func tagMethods() methods {
	retag := func(has bool) func(call) any {
		return func(c call) any {
			tag := c.text(1)
			if c.self.tags = slices.DeleteFunc(c.self.tags, func(old string) bool { return old == tag }); has {
				c.self.tags = append(c.self.tags, tag)
			}
			c.audit.changed(c.t, c.self, "tag "+tag, lua.Bool(has))
			return nil
		}
	}
	return methods{
		"AddTag": retag(true), "RemoveTag": retag(false),
		"HasTag": func(c call) any { return slices.Contains(c.self.tags, c.text(1)) },
		"GetTags": func(c call) any {
			list := lua.NewTable(0, 0)
			for _, tag := range c.self.tags {
				list.Append(lua.String(tag))
			}
			return list
		},
	}
}

// pivotProperty names the property that places an Instance.
func pivotProperty(i *Instance) string {
	if i.class.isA("Model") {
		return "WorldPivot"
	}
	return "CFrame"
}

func pivotOf(i *Instance) datatype.CFrame {
	if i.class.isA("Model") {
		if primary := instanceOf(i.get("PrimaryPart")); primary != nil && primary.class.isA("BasePart") {
			i = primary
		}
	}
	frame, _ := lua.DataOf[datatype.CFrame](i.get(pivotProperty(i)))
	return frame
}

func pivotTo(c call) any {
	change := data[datatype.CFrame](c, 1, "CFrame").Mul(pivotOf(c.self).Inverse())
	for _, i := range slices.Collect(only(c.self.family(), func(i *Instance) bool { return i.class.isA("PVInstance") })) {
		frame, _ := lua.DataOf[datatype.CFrame](i.get(pivotProperty(i)))
		c.set(c.t, i, pivotProperty(i), datatype.Box(change.Mul(frame)))
	}
	return nil
}
