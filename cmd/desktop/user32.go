//go:build windows

package main

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

const title = "Vaude"

// The window messages in use.
const (
	wmDestroy  = 0x02
	wmMove     = 0x03
	wmSize     = 0x05
	wmSetFocus = 0x07
	wmClose    = 0x10
)

var (
	user32           = windows.NewLazySystemDLL("user32.dll")
	setDPIAware      = user32.NewProc("SetProcessDPIAware")
	registerClass    = user32.NewProc("RegisterClassW")
	createWindowEx   = user32.NewProc("CreateWindowExW")
	defWindowProc    = user32.NewProc("DefWindowProcW")
	postQuitMessage  = user32.NewProc("PostQuitMessage")
	getMessage       = user32.NewProc("GetMessageW")
	translateMessage = user32.NewProc("TranslateMessage")
	dispatchMessage  = user32.NewProc("DispatchMessageW")
)

// windowClass is WNDCLASSW.
type windowClass struct {
	_         uint32
	procedure uintptr
	_, _      int32
	instance  windows.Handle
	_, _, _   windows.Handle
	_, name   *uint16
}

// createWindow opens a plain top-level window. Messages that hear does not handle get the default.
func createWindow(hear func(message uintptr) (handled bool)) (uintptr, error) {
	const (
		overlappedAndVisible = 0x00CF0000 | 0x10000000
		useDefault           = 0x80000000
	)
	class := windowClass{name: windows.StringToUTF16Ptr(title)}
	class.procedure = windows.NewCallback(func(window, message, wParam, lParam uintptr) (result uintptr) {
		if message == wmDestroy {
			_, _, _ = postQuitMessage.Call(0)
		} else if !hear(message) {
			result, _, _ = defWindowProc.Call(window, message, wParam, lParam)
		}
		return result
	})
	if err := windows.GetModuleHandleEx(0, nil, &class.instance); err != nil {
		return 0, err
	}
	_, _, _ = setDPIAware.Call() // without it the page is only blurred
	if atom, _, err := registerClass.Call(uintptr(unsafe.Pointer(&class))); atom == 0 {
		return 0, fmt.Errorf("cannot register the window: %w", err)
	}
	window, _, err := createWindowEx.Call(0, uintptr(unsafe.Pointer(class.name)), uintptr(unsafe.Pointer(class.name)),
		overlappedAndVisible, useDefault, useDefault, useDefault, useDefault, 0, 0, uintptr(class.instance), 0)
	if window == 0 {
		return 0, fmt.Errorf("cannot open the window: %w", err)
	}
	return window, nil
}

// dispatchMessages returns when the window has been closed.
func dispatchMessages() {
	message := new([8]uint64) // room for a MSG, which only Windows reads
	for {
		if more, _, _ := getMessage.Call(uintptr(unsafe.Pointer(message)), 0, 0, 0); int32(more) <= 0 {
			return
		}
		_, _, _ = translateMessage.Call(uintptr(unsafe.Pointer(message)))
		_, _, _ = dispatchMessage.Call(uintptr(unsafe.Pointer(message)))
	}
}

func messageBox(text string, icon uint32) {
	_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr(title), icon) // there is nowhere else to say it
}
