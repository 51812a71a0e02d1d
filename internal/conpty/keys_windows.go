package conpty

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"kaiwu/internal/process"
)

// The ConPTY of Windows 10 drops the escape sequences that it does not know from its input, such as those around a paste.
// A pasted text would then arrive as keys, which can answer a dialog. It leaves key events alone, but only a program
// on the console can write those. So there, input goes through a helper that turns each character into an event.

const firstWindows11 = 22000

// KeysRole, after the relay's own role, makes kaiwu that helper.
const KeysRole = "keys"

// keyEvent is an INPUT_RECORD that holds a KEY_EVENT_RECORD.
type keyEvent struct {
	kind, _          uint16
	down             int32
	repeats, _, _    uint16 // it has no virtual key and no scan code
	character        uint16
	controlKeysState uint32
}

var writeConsoleInput = windows.NewLazySystemDLL("kernel32.dll").NewProc("WriteConsoleInputW")

// Keyboard returns the way to give the console's programs input with nothing dropped. Where
// that takes a helper, it runs the given command in job, which must lead to KeysMain.
func (c *Console) Keyboard(job process.Job, command ...string) (io.Writer, error) {
	if system, _ := systemLibrary(); c.library != system || windows.RtlGetVersion().BuildNumber >= firstWindows11 {
		return c, nil
	}
	return c.startHelper(job, command)
}

func (c *Console) startHelper(job process.Job, command []string) (io.Writer, error) {
	var theirs, ours windows.Handle
	if err := windows.CreatePipe(&theirs, &ours, nil, 0); err != nil {
		return nil, err
	}
	// A program on a pseudoconsole inherits no handle, so the helper takes its end out of this process.
	helper := &exec.Cmd{Path: command[0], Args: slices.Concat(command, []string{strconv.Itoa(os.Getpid()), fmt.Sprint(uint64(theirs))})}
	if err := c.Start(helper, job); err != nil {
		_, _ = windows.CloseHandle(theirs), windows.CloseHandle(ours)
		return nil, err
	}
	_ = helper.Process.Release() // it ends with the console
	return os.NewFile(uintptr(ours), "keys"), nil
}

// KeysMain is the life of the helper that Keyboard starts. args are those that Keyboard has added.
func KeysMain(args []string) error {
	// Ctrl+C reaches every program on the console, and is meant for another.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	input, err := takePipe(args)
	if err != nil {
		return err
	}
	console, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err != nil {
		return err
	}
	var events []keyEvent
	for text := bufio.NewReader(input); ; {
		character, _, err := text.ReadRune()
		if err != nil {
			return nil //nolint:nilerr // whoever wrote has ended
		}
		for _, unit := range utf16.AppendRune(nil, character) {
			events = append(events, keyEvent{kind: windows.KEY_EVENT, down: 1, repeats: 1, character: unit})
		}
		// What was written together stays together, or an escape sequence could be taken for Esc and letters.
		if text.Buffered() == 0 {
			if err := writeEvents(console, events); err != nil {
				return err
			}
			events = events[:0]
		}
	}
}

func takePipe(args []string) (*os.File, error) {
	if len(args) != 2 {
		return nil, errors.New("it needs a process and a handle")
	}
	pid, pidErr := strconv.ParseUint(args[0], 10, 32)
	handle, handleErr := strconv.ParseUint(args[1], 10, 32)
	if err := errors.Join(pidErr, handleErr); err != nil {
		return nil, err
	}
	owner, err := windows.OpenProcess(windows.PROCESS_DUP_HANDLE, false, uint32(pid))
	if err != nil {
		return nil, fmt.Errorf("open process %d: %w", pid, err)
	}
	defer windows.CloseHandle(owner)
	var pipe windows.Handle
	const move = windows.DUPLICATE_SAME_ACCESS | windows.DUPLICATE_CLOSE_SOURCE
	if err := windows.DuplicateHandle(owner, windows.Handle(handle), windows.CurrentProcess(), &pipe, 0, false, move); err != nil {
		return nil, fmt.Errorf("take the pipe from process %d: %w", pid, err)
	}
	return os.NewFile(uintptr(pipe), "keys"), nil
}

func writeEvents(console *os.File, events []keyEvent) error {
	for len(events) > 0 {
		var written uint32
		if done, _, err := writeConsoleInput.Call(console.Fd(), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), uintptr(unsafe.Pointer(&written))); done == 0 {
			return fmt.Errorf("write to the console's input: %w", err)
		}
		events = events[written:]
	}
	return nil
}
