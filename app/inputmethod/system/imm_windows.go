package system

import (
	"log/slog"
	"unsafe"

	"golang.org/x/sys/windows"

	"kaiwu/app/inputmethod"
)

var (
	imm32                   = windows.NewLazySystemDLL("imm32.dll")
	immGetContext           = imm32.NewProc("ImmGetContext")
	immReleaseContext       = imm32.NewProc("ImmReleaseContext")
	immSetCompositionWindow = imm32.NewProc("ImmSetCompositionWindow")
	immSetCompositionFont   = imm32.NewProc("ImmSetCompositionFontW")
	immSetCandidateWindow   = imm32.NewProc("ImmSetCandidateWindow")

	user32       = windows.NewLazySystemDLL("user32.dll")
	getFocus     = user32.NewProc("GetFocus")
	createCaret  = user32.NewProc("CreateCaret")
	destroyCaret = user32.NewProc("DestroyCaret")
	setCaretPos  = user32.NewProc("SetCaretPos")

	comctl32          = windows.NewLazySystemDLL("comctl32.dll")
	setWindowSubclass = comctl32.NewProc("SetWindowSubclass")
	defSubclassProc   = comctl32.NewProc("DefSubclassProc")
)

const (
	wmKillFocus           = 0x0008
	wmImeStartComposition = 0x010d
	wmImeComposition      = 0x010f

	cfsPoint       = 0x02
	cfsExclude     = 0x80
	defaultCharset = 1
)

type point struct{ x, y int32 }

// compositionForm is COMPOSITIONFORM.
type compositionForm struct {
	style uint32
	at    point
	area  windows.Rect
}

// candidateForm is CANDIDATEFORM.
type candidateForm struct {
	index, style uint32
	at           point
	area         windows.Rect
}

// logFont is LOGFONTW.
type logFont struct {
	height  int32
	_       [4]int32
	_       [3]byte
	charset byte
	_       [4]byte
	face    [32]uint16
}

// imm only says where things go. Windows draws the composition, and keeps keys and text in order.
// It marks a key that the input method took as VK_PROCESSKEY, which GLFW drops.
type imm struct {
	windows   inputmethod.Windows
	procedure uintptr
}

// Start connects the windows to the input method.
func Start(app inputmethod.Windows) inputmethod.System {
	i := &imm{windows: app}
	i.procedure = windows.NewCallback(i.receive)
	return i
}

func (i *imm) CaretMoved(window inputmethod.Window) {
	if ok, _, err := setWindowSubclass.Call(uintptr(window), i.procedure, 0, 0); ok == 0 { // repeating it changes nothing
		slog.Warn("cannot follow the input method", "error", err)
	}
	i.place(window)
}

// receive sees a window's messages before GLFW does.
func (i *imm) receive(window inputmethod.Window, message uint32, wParam, lParam, _, _ uintptr) uintptr {
	switch message {
	case wmImeStartComposition:
		i.windows.ExpectText(window)
		i.place(window)
	case wmImeComposition: // the whole field may have moved
		i.place(window)
	case wmKillFocus:
		_, _, _ = destroyCaret.Call() // there may be none
	}
	result, _, _ := defSubclassProc.Call(uintptr(window), uintptr(message), wParam, lParam)
	return result
}

// place makes calls that fail only for a window that is going away, where nothing is left to do.
func (i *imm) place(window inputmethod.Window) {
	if focused, _, _ := getFocus.Call(); focused != uintptr(window) { // all our windows share one context and one caret
		return
	}
	caret, ok := i.windows.Caret(window)
	if !ok {
		return
	}
	top, height := point{int32(caret.X), int32(caret.Y)}, int32(caret.Height)

	// Some Chinese input methods go by the system's caret alone. It stays hidden.
	_, _, _ = createCaret.Call(uintptr(window), 0, 1, uintptr(height))
	_, _, _ = setCaretPos.Call(uintptr(top.x), uintptr(top.y))

	context, _, _ := immGetContext.Call(uintptr(window))
	if context == 0 { // no input method is installed
		return
	}
	line := windows.Rect{Left: top.x, Top: top.y, Right: top.x + 1, Bottom: top.y + height}
	_, _, _ = immSetCompositionFont.Call(context, uintptr(unsafe.Pointer(&logFont{height: height, charset: defaultCharset})))
	_, _, _ = immSetCompositionWindow.Call(context, uintptr(unsafe.Pointer(&compositionForm{style: cfsPoint, at: top})))
	_, _, _ = immSetCandidateWindow.Call(context, uintptr(unsafe.Pointer(&candidateForm{style: cfsExclude, at: top, area: line})))
	_, _, _ = immReleaseContext.Call(uintptr(window), context)
}
