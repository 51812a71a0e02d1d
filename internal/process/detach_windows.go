package process

import (
	"cmp"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detach makes cmd outlive its parent, the parent's console and its job, with no more rights than the user's desktop has.
// Set cmd.Env first. It gets a console with no window, so that no program that it starts opens one.
func Detach(cmd *exec.Cmd) {
	cmd.Env = Unsetenv(cmd.Environ(), ownerVariable)
	cmd.SysProcAttr = detachedWith(windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP)
}

// StartInConsole starts a detached program in a console window of its own.
// os/exec cannot: it gives every program standard handles, which then take the place of the console's.
func StartInConsole(argv, env []string) (*os.Process, error) {
	pid, handle, err := syscall.StartProcess(argv[0], argv, &syscall.ProcAttr{
		Env: Unsetenv(env, ownerVariable), Files: []uintptr{0, 0, 0}, Sys: detachedWith(windows.CREATE_NEW_CONSOLE),
	})
	if err != nil {
		return nil, &os.PathError{Op: "start", Path: argv[0], Err: err}
	}
	defer windows.CloseHandle(windows.Handle(handle))
	return os.FindProcess(pid)
}

func detachedWith(flags uint32) *syscall.SysProcAttr {
	// A process gets its job and its rights from the one that is named as its parent.
	parent := cmp.Or(unelevatedDesktop(), jobOwner())
	if parent == 0 && mayBreakAway() {
		flags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
	return &syscall.SysProcAttr{CreationFlags: flags, ParentProcess: syscall.Handle(parent)}
}

// asParent is the access that it takes to name a process as the parent of another.
const asParent = windows.PROCESS_CREATE_PROCESS | windows.PROCESS_DUP_HANDLE

// unelevatedDesktop is the process that shows the desktop, if children are to have its rights in place of this one's, or 0.
var unelevatedDesktop = sync.OnceValue(func() windows.Handle {
	own := rightsOf(windows.GetCurrentProcessToken())
	if !own.elevated {
		return 0
	}
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(windows.GetShellWindow(), &pid) // over ssh there is none
	desktop, err := windows.OpenProcess(asParent|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return 0
	}
	var token windows.Token
	if windows.OpenProcessToken(desktop, windows.TOKEN_QUERY, &token) == nil {
		defer token.Close()
		if own.exceed(rightsOf(token)) {
			return desktop
		}
	}
	_ = windows.CloseHandle(desktop)
	return 0
})

func rightsOf(token windows.Token) rights {
	found := rights{elevated: token.IsElevated()}
	if user, err := token.GetTokenUser(); err == nil {
		found.user = user.User.Sid.String()
	}
	return found
}

// jobOwner is the maker of the Job that this process is in, or 0.
var jobOwner = sync.OnceValue(func() windows.Handle {
	pid, err := strconv.Atoi(os.Getenv(ownerVariable))
	if err != nil {
		return 0
	}
	owner, _ := windows.OpenProcess(asParent, false, uint32(pid))
	return owner
})

// mayBreakAway reports whether this process is in a job that it may leave, as it is in an SSH session.
func mayBreakAway() bool {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	return err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}
