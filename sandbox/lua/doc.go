// Package lua runs Lua 5.4 and Luau under a [meter.Meter].
//
// # Using it
//
// [Compile] turns source into a [Chunk], which any number of VMs may share.
// [New] makes a [VM] with the base and coroutine libraries; package stdlib adds
// the others. All work happens inside [VM.Run], which turns a script's error or
// a ceiling into a [protocol.Failure] with the author's line and stack:
//
//	vm := lua.New(lua.Lua54)
//	defer vm.Close()
//	failure := vm.Run(m, func(t *lua.Thread) {
//		results = t.Call(chunk.Function(vm.Globals))
//	})
//
// A [Value] is [Nil], a [Bool], [Int], [Float] or [String], or a pointer to a
// [Table], [Function], [Userdata] or [Coroutine]. It is never Go's nil.
//
// A [GoFunc] gets the running [Thread], which holds its arguments
// ([Thread.Arg], [Thread.CheckInt] and so on), applies operators with their
// metamethods ([Thread.Index], [Thread.Less]), calls functions ([Thread.Call],
// [Thread.Protect]) and switches coroutines ([Thread.Resume], [Thread.Yield]).
//
// # Inside
//
// call.go makes every call, on the slots of thread.go. A function runs as a tree
// of Go closures (kernel*.go) over the values of operand.go. Deep in a recursion,
// or if it has a variable to close, it is lowered (plan.go, lower*.go) and runs on
// gopher-lua (gopher.go).
//
// # Traps
//
// Errors and ceilings are panics. Catch errors with [Thread.Protect] alone,
// which lets ceilings pass. Use only the thread that is running: a callback that
// is stored for later must take its thread as an argument.
//
// Luau has one number type. A Luau VM may still hold an [Int], such as a length
// or a table key, and treats it in every way as the equal [Float].
package lua
