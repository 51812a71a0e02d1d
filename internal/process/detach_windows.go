package process

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detach makes cmd outlive its parent, the parent's console and its job, with no more rights than the user's desktop has.
// Set cmd.Env first. It gets a console with no window, so that no program that it starts opens one.
func Detach(cmd *exec.Cmd) {
	cmd.Env = Unsetenv(cmd.Environ(), ownerVariable)
	parent, flags := detachment()
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: flags | windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP,
		ParentProcess: syscall.Handle(parent),
	}
}

// StartInConsole starts a detached program in a console window of its own.
// os/exec cannot: it gives every program standard handles, which then take the place of the console's.
func StartInConsole(argv, env []string) error {
	program, badProgram := windows.UTF16PtrFromString(argv[0])
	line, badLine := windows.UTF16PtrFromString(windows.ComposeCommandLine(argv))
	attributes, err := windows.NewProcThreadAttributeList(1)
	if err := errors.Join(badProgram, badLine, err); err != nil {
		return err
	}
	defer attributes.Delete()
	parent, flags := detachment()
	if parent != 0 {
		if err := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PARENT_PROCESS, unsafe.Pointer(&parent), unsafe.Sizeof(parent)); err != nil {
			return err
		}
	}
	flags |= windows.CREATE_NEW_CONSOLE | windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT
	variables := utf16.Encode([]rune(strings.Join(Unsetenv(env, ownerVariable), "\x00") + "\x00\x00"))
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	var started windows.ProcessInformation
	if err := windows.CreateProcess(program, line, nil, nil, false, flags, &variables[0], nil, &startup.StartupInfo, &started); err != nil {
		return &os.PathError{Op: "start", Path: argv[0], Err: err}
	}
	return errors.Join(windows.CloseHandle(started.Thread), windows.CloseHandle(started.Process))
}

// detachment returns the process to name as the parent, if any, and flags. A process gets its job and its rights from that parent.
func detachment() (parent windows.Handle, flags uint32) {
	if parent = cmp.Or(unelevatedDesktop(), jobOwner()); parent == 0 && mayBreakAway() {
		flags = windows.CREATE_BREAKAWAY_FROM_JOB
	}
	return parent, flags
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
