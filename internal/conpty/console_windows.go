package conpty

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"kaiwu/internal/process"
)

// Console is a pseudoconsole. Reading gives its programs' output, and writing is their input.
type Console struct {
	library      library
	keys, output *os.File

	mu     sync.Mutex
	handle windows.Handle // 0 after HangUp
}

// Open makes a console with the ConPTY that was shipped with this executable, or else with the system's.
func Open(cols, rows int) (*Console, error) {
	self, _ := os.Executable() // without it no library is found: a relative path is refused
	if shipped, err := shippedLibrary(self); err == nil {
		if console, err := open(shipped, cols, rows); err == nil {
			return console, nil
		}
	}
	system, err := systemLibrary()
	if err != nil {
		return nil, err
	}
	return open(system, cols, rows)
}

func open(with library, cols, rows int) (*Console, error) {
	// The console's host gets copies of its ends. Once ours are closed, reading ends when the host does.
	hostKeys, keys, keysErr := os.Pipe()
	defer hostKeys.Close()
	output, hostOutput, outputErr := os.Pipe()
	defer hostOutput.Close()
	c := &Console{library: with, keys: keys, output: output}
	err := errors.Join(keysErr, outputErr)
	if err == nil {
		c.handle, err = with.createConsole(cols, rows, hostKeys, hostOutput)
	}
	if err != nil {
		_, _ = keys.Close(), output.Close()
		return nil, fmt.Errorf("make a pseudoconsole: %w", err)
	}
	return c, nil
}

func (c *Console) Read(output []byte) (int, error) { return c.output.Read(output) }
func (c *Console) Write(keys []byte) (int, error)  { return c.keys.Write(keys) }

// Resize changes the console's size.
func (c *Console) Resize(cols, rows int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.handle == 0 {
		return os.ErrClosed
	}
	return c.library.resizeConsole(c.handle, cols, rows)
}

// Start is cmd.Start on the console, which os/exec cannot do. It heeds the command's path, arguments, folder
// and environment. Unless job is 0, the program joins it before it runs.
func (c *Console) Start(cmd *exec.Cmd, job process.Job) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	// A detached process ignores Ctrl+C, and its children would inherit that.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
	started, err := c.createSuspended(cmd)
	if err != nil {
		return &os.PathError{Op: "start", Path: cmd.Path, Err: err}
	}
	defer func() { _, _ = windows.CloseHandle(started.Process), windows.CloseHandle(started.Thread) }()
	cmd.Process, err = os.FindProcess(int(started.ProcessId))
	if err == nil && job != 0 {
		err = windows.AssignProcessToJobObject(windows.Handle(job), started.Process)
	}
	if err == nil {
		_, err = windows.ResumeThread(started.Thread)
	}
	if err != nil {
		_ = windows.TerminateProcess(started.Process, 1)
	}
	return err
}

func (c *Console) createSuspended(cmd *exec.Cmd) (started windows.ProcessInformation, err error) {
	path, pathErr := windows.UTF16PtrFromString(cmd.Path)
	commandLine, argsErr := windows.UTF16PtrFromString(windows.ComposeCommandLine(cmd.Args))
	var dir *uint16
	if cmd.Dir != "" {
		dir, err = windows.UTF16PtrFromString(cmd.Dir)
	}
	if err := errors.Join(pathErr, argsErr, err); err != nil {
		return started, err
	}
	env := utf16.Encode([]rune(strings.Join(cmd.Environ(), "\x00") + "\x00\x00"))

	attributes, err := windows.NewProcThreadAttributeList(1)
	if err != nil {
		return started, err
	}
	defer attributes.Delete()
	c.mu.Lock()
	defer c.mu.Unlock()
	// This attribute's value is the handle itself, which points into the library's memory.
	value := *(*unsafe.Pointer)(unsafe.Pointer(&c.handle))
	if err := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, value, unsafe.Sizeof(c.handle)); err != nil {
		return started, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	// With empty standard handles the program gets the console's, and not this process's.
	startup.Flags = windows.STARTF_USESTDHANDLES
	const flags = windows.CREATE_SUSPENDED | windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT
	err = windows.CreateProcess(path, commandLine, nil, nil, false, flags, &env[0], dir, &startup.StartupInfo, &started)
	return started, err
}

// HangUp asks the console's programs to end. Their last output can still be read, and has to be:
// before Windows 11 24H2, the system's ConPTY waits here for that.
func (c *Console) HangUp() {
	c.mu.Lock()
	handle := c.handle
	c.handle = 0
	c.mu.Unlock()
	if handle != 0 {
		c.library.closeConsole(handle)
	}
}

// Close hangs up, and drops the output that has not been read by then.
func (c *Console) Close() error {
	c.HangUp()
	return errors.Join(c.keys.Close(), c.output.Close())
}
