package hoststest

import (
	"syscall"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"
)

// shortTemp is the system's folder: a pipe may stand for a path of any length.
const shortTemp = ""

func (h *Human) start(env, argv []string) {
	console, err := conpty.New(80, 24, 0)
	Must(h.t, err)
	pid, handle, err := console.Spawn(argv[0], argv, &syscall.ProcAttr{Env: env})
	Must(h.t, err)
	h.PID, h.pty = pid, console
	go func() {
		var code uint32
		_, _ = windows.WaitForSingleObject(windows.Handle(handle), windows.INFINITE)
		_ = windows.GetExitCodeProcess(windows.Handle(handle), &code)
		h.exited <- int(code)
	}()
}
