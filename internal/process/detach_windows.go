package process

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detach makes cmd outlive its parent, the parent's console and its job. Set cmd.Env first.
// It gets a console with no window, so that no program that it starts opens one.
func Detach(cmd *exec.Cmd) {
	cmd.Env = Unsetenv(cmd.Environ(), ownerVariable)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP,
		ParentProcess: syscall.Handle(jobOwner()), // a process joins its parent's job
	}
	if cmd.SysProcAttr.ParentProcess == 0 && mayBreakAway() {
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
}

// jobOwner is the maker of the Job that this process is in, or 0.
var jobOwner = sync.OnceValue(func() windows.Handle {
	pid, err := strconv.Atoi(os.Getenv(ownerVariable))
	if err != nil {
		return 0
	}
	owner, _ := windows.OpenProcess(windows.PROCESS_CREATE_PROCESS|windows.PROCESS_DUP_HANDLE, false, uint32(pid))
	return owner
})

// mayBreakAway reports whether this process is in a job that it may leave, as it is in an SSH session.
func mayBreakAway() bool {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	return err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}
