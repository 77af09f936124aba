package lua

import (
	"fmt"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func load(t *Thread) int {
	text, isText := t.AsString(t.Arg(1))
	mode, name, env := t.OptString(3, "bt"), t.OptString(2, text), Value(t.vm.Globals)
	if t.NumArgs() > 3 {
		env = t.Arg(4)
	}
	if !isText {
		name = t.OptString(2, "=(load)")
		reader, where := t.CheckFunction(1), t.Where(1)
		if err := t.Protect(func() { text = t.readPieces(reader, where) }); err != nil {
			return t.Return(Nil, err.Value)
		}
	}
	switch {
	case len(text) > protocol.MaxSource:
		t.vm.meter.Stop(protocol.TooLarge("the text given to load", protocol.MaxSource))
	case strings.HasPrefix(text, "\x1b"):
		return t.Return(Nil, String("attempt to load a binary chunk (mode is 't')"))
	case !strings.Contains(mode, "t"):
		return t.Return(Nil, String("attempt to load a text chunk (mode is '"+mode+"')"))
	}
	source := Source{Name: chunkName(name), Text: text, Dialect: t.vm.dialect}
	chunk, err := compile(t.vm.meter, source, syntax.ParseString)
	if err != nil {
		return t.Return(Nil, String(fmt.Sprintf("%s:%d: %s", source.Name, err.Line, err.Message)))
	}
	chunk.loaded = true
	return t.Return(chunk.Function(env))
}

func (t *Thread) readPieces(reader *Function, where string) string {
	var text strings.Builder
	for text.Len() <= protocol.MaxSource {
		v := t.Call1(reader)
		piece, ok := t.AsString(v)
		if !ok && !IsNil(v) {
			t.Raise(String(where + "reader function must return a string"))
		}
		if piece == "" {
			break
		}
		text.WriteString(piece)
	}
	return text.String()
}

// chunkName shortens the name of a chunk as Lua's messages do.
func chunkName(name string) string {
	const room, quoted = 59, 45
	switch {
	case strings.HasPrefix(name, "@") && len(name) > room+1:
		return "..." + name[len(name)-room+3:]
	case strings.HasPrefix(name, "@"), strings.HasPrefix(name, "="):
		return name[1:min(len(name), room+1)]
	}
	if line, _, more := strings.Cut(name, "\n"); more || len(line) >= quoted {
		name = line[:min(len(line), quoted)] + "..."
	}
	return `[string "` + name + `"]`
}

func (vm *VM) openPackage() {
	preload, library := NewTable(0, 0), NewTable(0, 4)
	library.SetString("loaded", vm.Loaded)
	library.SetString("preload", preload)
	library.SetString("path", String(""))
	library.SetString("cpath", String(""))
	vm.Register("package", library)
	vm.Globals.SetFunc("require", func(t *Thread) int {
		name := String(t.CheckString(1))
		if module := vm.Loaded.Get(name); Truthy(module) {
			return t.Return(module)
		}
		loader, ok := t.Index(preload, name).(*Function)
		if !ok {
			t.Errorf("module '%s' not found:\n\tno field package.preload['%[1]s']", string(name))
		}
		const from = String(":preload:")
		if module := t.Call1(loader, name, from); !IsNil(module) {
			vm.Loaded.Set(name, module)
		} else if IsNil(vm.Loaded.Get(name)) {
			vm.Loaded.Set(name, True)
		}
		return t.Return(vm.Loaded.Get(name), from)
	})
}
