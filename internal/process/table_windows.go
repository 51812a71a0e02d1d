package process

import (
	"context"
	"time"

	"golang.org/x/sys/windows"
)

// with runs use on the process, if the user may open it for that.
func with(pid int, access uint32, use func(windows.Handle)) {
	if handle, err := windows.OpenProcess(access, false, uint32(pid)); err == nil {
		use(handle)
		_ = windows.CloseHandle(handle)
	}
}

// Alive reports whether the user has a running process with this id.
func Alive(pid int) (alive bool) {
	with(pid, windows.SYNCHRONIZE, func(process windows.Handle) {
		event, _ := windows.WaitForSingleObject(process, 0)
		alive = event == uint32(windows.WAIT_TIMEOUT)
	})
	return alive
}

// Identify returns the ID of the process that has this PID now, or one that is never alive.
func Identify(pid int) (id ID) {
	with(pid, windows.PROCESS_QUERY_LIMITED_INFORMATION, func(process windows.Handle) {
		var created, exited, kernel, user windows.Filetime
		if windows.GetProcessTimes(process, &created, &exited, &kernel, &user) == nil {
			id = ID{PID: pid, Started: created.Nanoseconds()}
		}
	})
	return id
}

func (id ID) birth() time.Time { return time.Unix(0, id.Started) }

// End kills the process at once, since Windows has no way to ask, and waits up to grace for that. Its Job goes with it.
func (id ID) End(ctx context.Context, grace time.Duration) {
	with(id.PID, windows.PROCESS_TERMINATE, func(process windows.Handle) {
		if id.Alive() {
			_ = windows.TerminateProcess(process, 1)
		}
	})
	Await(context.WithoutCancel(ctx), grace, id)
}
