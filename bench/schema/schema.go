// Package schema describes the files that people type as JSON Schemas, made
// from the Go types that read them. Editors complete and check keys with them.
//
// A schema is the clean form. The readers forgive more, such as letter case.
package schema

import (
	"path"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	State Format = "state"
	Scene Format = "scene"
	Suite Format = "suite"
	World Format = "world"
)

// FileName is the name under which the format's schema is saved.
func (f Format) FileName() string { return string(f) + ".schema.json" }

// object is a schema, or a part of one.
type object = map[string]any

// JSON returns the format's schema, in draft 7, which every editor reads.
func (f Format) JSON() []byte {
	g := generator{}
	root := g.structure(map[Format]reflect.Type{
		State: reflect.TypeFor[card.StateFile](), Scene: reflect.TypeFor[suite.SceneFile](),
		Suite: reflect.TypeFor[suite.File](), World: reflect.TypeFor[card.World](),
	}[f])
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "vaude "+f+" file", g
	data, _ := json.Marshal(root, json.Deterministic(true), jsontext.WithIndent("  ")) // maps of plain values cannot fail
	return append(data, '\n')
}

// generator holds the definitions made so far, by name.
type generator map[string]object

// define makes a definition once, so that a type may hold itself.
func (g generator) define(name string, build func() object) object {
	if _, known := g[name]; !known {
		g[name] = nil
		g[name] = build()
	}
	return object{"$ref": "#/definitions/" + name}
}

func anyOf(choices ...object) object { return object{"anyOf": choices} }

func ofType(names ...string) object { return object{"type": names} }

// text may be typed as a number or a boolean.
func text() object { return ofType("string", "number", "boolean") }

func listOf(item object) object { return object{"type": "array", "items": item} }

func closed(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

// described adds a description, which draft 7 ignores beside a reference.
func described(schema object, description string) object {
	if description == "" {
		return schema
	}
	if schema["$ref"] != nil {
		schema = object{"allOf": []object{schema}}
	}
	schema["description"] = description
	return schema
}

func nameOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return nameOf(t.Elem()) + ".list"
	case reflect.Map:
		return nameOf(t.Elem()) + ".map"
	case reflect.Pointer:
		return nameOf(t.Elem())
	case reflect.Struct:
		return path.Base(t.PkgPath()) + "." + t.Name()
	}
	return t.Kind().String()
}

// value describes what [document.Decode] reads into a type.
func (g generator) value(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[jsontext.Value]():
		return object{}
	case reflect.TypeFor[protocol.LLMAnswer]():
		return anyOf(text(), closed(object{"fail": text()}))
	case reflect.TypeFor[suite.App]():
		return object{"enum": []protocol.Dialect{protocol.Risu, protocol.SillyTavern, protocol.Vaude}}
	case reflect.TypeFor[suite.State]():
		return anyOf(g.value(reflect.TypeFor[card.StateFile]()), ofType("string"))
	case reflect.TypeFor[suite.Expectation]():
		return g.expectation(reflect.TypeFor[scene.StepResult]())
	case reflect.TypeFor[map[string]string]():
		return object{"type": "object", "additionalProperties": anyOf(text(), ofType("null"))}
	case reflect.TypeFor[[]string]():
		return anyOf(listOf(text()), text())
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.value(t.Elem())
	case reflect.Struct:
		return g.define(nameOf(t), func() object { return g.structure(t) })
	case reflect.Map:
		return object{"type": "object", "additionalProperties": g.value(t.Elem())}
	case reflect.Slice:
		return listOf(g.value(t.Elem()))
	case reflect.String:
		return text()
	case reflect.Bool:
		return ofType("boolean")
	case reflect.Float64:
		return ofType("number")
	}
	return ofType("integer")
}

func (g generator) structure(t reflect.Type) object { return closed(properties(t, g.value)) }

func properties(t reflect.Type, describe func(reflect.Type) object) object {
	keys := object{}
	for _, field := range document.Fields(t) {
		keys[field.Key] = described(describe(field.Type), field.Tag.Get("doc"))
	}
	return keys
}
