package system

import (
	"runtime"
	"testing"
	"unsafe"

	"fyne.io/systray"
	"golang.org/x/sys/windows"
)

func send(window windows.HWND, message, wParam uintptr) uintptr {
	result, _, _ := user32.NewProc("SendMessageW").Call(uintptr(window), message, wParam, 0)
	return result
}

func TestALogoutIsAllowedAndSavesAndOneThatIsCalledOffKeepsTheTray(t *testing.T) {
	const queryEndSession = 0x11
	runtime.LockOSThread()
	var saved, trayGone bool
	systray.Register(nil, func() { trayGone = true })
	if err := Join(App{ID: "app.kaiwu.test", OnEnding: func() { saved = true }}); err != nil {
		t.Fatal(err)
	}
	tray := findWindow(trayClass)
	if send(tray, queryEndSession, 0) == 0 {
		t.Error("the app objects to a logout")
	}
	if send(tray, endSession, 0); saved || trayGone {
		t.Errorf("after a logout that was called off: saved %t, tray gone %t", saved, trayGone)
	}
	if send(tray, endSession, 1); !saved || !trayGone {
		t.Errorf("after a logout: saved %t, tray gone %t", saved, trayGone)
	}
}

func TestAMinimisedWindowComesBack(t *testing.T) {
	const visible, minimised = 0x10000000, 0x20000000
	runtime.LockOSThread()
	window, _, err := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0, visible|minimised, 0, 0, 99, 99, 0, 0, 0, 0)
	if is, _, _ := isIconic.Call(window); is == 0 {
		t.Fatal("there is no minimised window:", err)
	}
	ComeForward()
	if is, _, _ := isIconic.Call(window); is != 0 {
		t.Error("the window is still minimised")
	}
}
