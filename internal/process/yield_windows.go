package process

import "golang.org/x/sys/windows"

// Yield lets other programs go before this one. Where the system refuses, it runs as before.
func Yield() {
	_ = windows.SetPriorityClass(windows.CurrentProcess(), windows.BELOW_NORMAL_PRIORITY_CLASS)
}
