//go:build linux && cgo && !ci && !wayland

package system

/*
#cgo LDFLAGS: -lX11 -Wl,--wrap=XOpenIM -Wl,--wrap=XCreateIC -Wl,--wrap=XDestroyIC -Wl,--wrap=XSetICFocus
#cgo LDFLAGS: -Wl,--wrap=XUnsetICFocus -Wl,--wrap=XFilterEvent -Wl,--wrap=Xutf8LookupString

void kaiwuPlaceCaret(unsigned long window, int x, int y, int height);
*/
import "C"

import (
	"log/slog"
	"os"

	"kaiwu/app/inputmethod"
)

// x11 leaves most of the work to x11.c, which calls the exported functions.
type x11 struct {
	windows inputmethod.Windows
	bus     *ibus // nil unless IBus is the input method
}

// started is empty in a program that has not called Start.
var started x11

// Start connects the windows to the input method.
func Start(windows inputmethod.Windows) inputmethod.System {
	started.windows = windows
	return &started
}

func (x *x11) CaretMoved(window inputmethod.Window) {
	if caret, ok := x.windows.Caret(window); ok {
		C.kaiwuPlaceCaret(C.ulong(window), C.int(caret.X), C.int(caret.Y), C.int(caret.Height))
	}
}

// kaiwuWriting is called before the input method gets a key that could begin a composition.
//
//export kaiwuWriting
func kaiwuWriting(window C.ulong) {
	if started.windows != nil {
		started.windows.ExpectText(inputmethod.Window(window))
		started.CaretMoved(inputmethod.Window(window)) // the whole field may have moved
	}
}

// kaiwuBusOpen is called when an input method has started, and reports whether it is IBus and can be reached.
//
//export kaiwuBusOpen
func kaiwuBusOpen() bool {
	if started.windows == nil || os.Getenv("XMODIFIERS") != "@im=ibus" {
		return false
	}
	var err error
	if started.bus, err = openIBus(started.windows); err != nil {
		slog.Warn("IBus is used through Xlib, where Enter can overtake its text", "error", err)
	}
	return err == nil
}

//export kaiwuBusClose
func kaiwuBusClose() {
	if started.bus != nil {
		started.bus.close()
		started.bus = nil
	}
}

//export kaiwuBusFocus
func kaiwuBusFocus(window C.ulong, x, y, height C.int) {
	started.bus.focus(inputmethod.Window(window), int32(x), int32(y), int32(height))
}

//export kaiwuBusUnfocus
func kaiwuBusUnfocus(window C.ulong) {
	if started.bus != nil {
		started.bus.unfocus(inputmethod.Window(window))
	}
}

//export kaiwuBusKey
func kaiwuBusKey(symbol C.ulong, code, state C.uint, released bool) bool {
	return started.bus.takes(uint32(symbol), uint32(code), uint32(state), released)
}
