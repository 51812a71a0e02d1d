package system

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

// HasDock says whether users start the app with a click on the icon that also brings its window back.
const HasDock = false

var (
	user32 = windows.NewLazySystemDLL("user32.dll")

	enumThreadWindows = user32.NewProc("EnumThreadWindows")
	isIconic          = user32.NewProc("IsIconic")
	showWindow        = user32.NewProc("ShowWindow")
	setWindowLongPtr  = user32.NewProc("SetWindowLongPtrW")
	callWindowProc    = user32.NewProc("CallWindowProcW")
	setAppID          = windows.NewLazySystemDLL("shell32.dll").NewProc("SetCurrentProcessExplicitAppUserModelID")
)

const (
	endSession      = 0x16        // WM_ENDSESSION
	windowProcedure = ^uintptr(3) // GWLP_WNDPROC
	// trayClass is that of systray's hidden window, the only one that the app always has.
	trayClass = "SystrayClass"
)

// Join listens for the end of the user's session. Call it once the tray exists, and before the first window does.
// Nothing in the app objects to a logout, so Windows only says when it is settled.
func Join(app App) error {
	_, _, _ = setAppID.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(app.ID)))) // it only groups the taskbar's buttons
	tray := findWindow(trayClass)
	if tray == 0 {
		return errors.New("the tray has no window")
	}
	var systray uintptr
	ours := windows.NewCallback(func(window uintptr, message uint32, wParam, lParam uintptr) uintptr {
		if message == endSession {
			if wParam == 0 { // the logout was called off, and systray would remove the icon all the same
				return 0
			}
			app.OnEnding()
		}
		result, _, _ := callWindowProc.Call(systray, window, uintptr(message), wParam, lParam)
		return result
	})
	systray, _, err := setWindowLongPtr.Call(uintptr(tray), windowProcedure, ours)
	if systray == 0 {
		return fmt.Errorf("listening to the tray's window: %w", err)
	}
	return nil
}

// ComeForward is called before a window is shown. It restores those that are minimised, which asking for the focus does not.
func ComeForward() {
	for _, window := range ownWindows() {
		if minimised, _, _ := isIconic.Call(uintptr(window)); minimised != 0 && windows.IsWindowVisible(window) {
			_, _, _ = showWindow.Call(uintptr(window), windows.SW_RESTORE)
		}
	}
}

// StepBack has nothing to do: a hidden window has no button in the taskbar.
func StepBack() {}

func findWindow(class string) windows.HWND {
	for _, window := range ownWindows() {
		name := make([]uint16, 256)
		if _, err := windows.GetClassName(window, &name[0], int32(len(name))); err == nil && windows.UTF16ToString(name) == class {
			return window
		}
	}
	return 0
}

// collect is made once, because a program can make only so many callbacks.
var collect = windows.NewCallback(func(window windows.HWND, found *[]windows.HWND) (goOn uintptr) {
	*found = append(*found, window)
	return 1
})

func ownWindows() (found []windows.HWND) {
	_, _, _ = enumThreadWindows.Call(uintptr(windows.GetCurrentThreadId()), collect, uintptr(unsafe.Pointer(&found)))
	return found
}
