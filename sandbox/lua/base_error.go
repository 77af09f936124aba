package lua

func assert(t *Thread) int {
	switch {
	case Truthy(t.CheckAny(1)):
	case t.NumArgs() < 2 || t.IsLuau() || isString(t.Arg(2)):
		t.Errorf("%s", t.OptString(2, "assertion failed!"))
	default:
		t.Raise(t.Arg(2))
	}
	return t.NumArgs()
}

func raise(t *Thread) int {
	v, level := t.Arg(1), t.OptInt(2, 1)
	if message, ok := v.(String); ok && level > 0 {
		v = String(t.Where(int(min(level, maxNesting+1)))) + message
	}
	t.Raise(v)
	return 0
}

func pcall(t *Thread) int {
	t.CheckAny(1)
	t.insert(t.base+1, t.arg(1))
	return t.protectArguments(nil)
}

func xpcall(t *Thread) int {
	handler := t.CheckFunction(2)
	t.slots[t.base+2] = t.arg(1)
	return t.protectArguments(handler)
}

// protectArguments calls the second argument with those after it, and returns as pcall does.
func (t *Thread) protectArguments(handler *Function) int {
	level, base := len(t.closing), t.base+2
	t.slots[base-1] = boolOperand(true)
	err := t.try(false, func() { t.invokeFromGo(base) })
	if err == nil {
		return 1 + t.top - base
	}
	t.dropTo(base)
	err = t.handle(handler, err)
	if later := t.closeDownTo(level, err); later != err {
		err = t.handle(handler, later)
	}
	return t.Return(False, err.Value)
}

// handle passes an error through a message handler. As in Lua, an error in the
// handler goes to the handler again.
func (t *Thread) handle(handler *Function, err *Error) *Error {
	if handler == nil {
		return err
	}
	for range maxNesting {
		message := err.Value
		if err = t.Protect(func() { message = t.Call1(handler, message) }); err == nil {
			return &Error{Value: message}
		}
	}
	return &Error{Value: String("error in error handling")}
}
