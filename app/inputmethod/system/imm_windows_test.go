package system

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"kaiwu/app/inputmethod"
)

// field is an app whose caret is known once it expects text.
type field struct {
	inputmethod.Windows
	caret, expected inputmethod.Caret
}

func (f *field) ExpectText(inputmethod.Window) { f.caret = f.expected }

func (f *field) Caret(inputmethod.Window) (inputmethod.Caret, bool) { return f.caret, true }

func TestWindowsIsToldWhereTheCaretIs(t *testing.T) {
	runtime.LockOSThread() // a window belongs to a thread
	defer runtime.UnlockOSThread()
	const visiblePopup = 0x90000000
	window, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0, visiblePopup, 0, 0, 400, 300, 0, 0, 0, 0)
	if window == 0 {
		t.Fatal(err)
	}
	defer func() { _, _, _ = user32.NewProc("DestroyWindow").Call(window) }()
	_, _, _ = user32.NewProc("SetFocus").Call(window)
	context, _, _ := immGetContext.Call(window)
	defer func() { _, _, _ = immReleaseContext.Call(window, context) }()

	expect := func(x, y, height int32) {
		t.Helper()
		var (
			composition compositionForm
			candidates  candidateForm
			font        logFont
			caret       point
		)
		_, _, _ = imm32.NewProc("ImmGetCompositionWindow").Call(context, uintptr(unsafe.Pointer(&composition)))
		_, _, _ = imm32.NewProc("ImmGetCandidateWindow").Call(context, 0, uintptr(unsafe.Pointer(&candidates)))
		_, _, _ = imm32.NewProc("ImmGetCompositionFontW").Call(context, uintptr(unsafe.Pointer(&font)))
		_, _, _ = user32.NewProc("GetCaretPos").Call(uintptr(unsafe.Pointer(&caret)))
		if top := (point{x, y}); composition.at != top || candidates.at != top || candidates.area.Bottom != y+height || font.height != height || caret != top {
			t.Errorf("for %v, Windows has the composition %v, candidates %v, font height %d and caret %v", top, composition, candidates, font.height, caret)
		}
	}
	app := &field{caret: inputmethod.Caret{X: 30, Y: 40, Height: 18}, expected: inputmethod.Caret{X: 100, Y: 200, Height: 36}}
	Start(app).CaretMoved(inputmethod.Window(window))
	expect(30, 40, 18)

	_, _, _ = user32.NewProc("SendMessageW").Call(window, wmImeStartComposition, 0, 0)
	expect(100, 200, 36)
}
