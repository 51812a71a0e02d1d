package tty

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// HasJobControl says whether Ctrl+Z suspends programs on this system.
const HasJobControl = false

// sizePoll is how often the size is looked at: a console that is read as text drops its size events.
const sizePoll = 100 * time.Millisecond

// Open takes over the process's console.
func Open() (*Terminal, error) {
	in, inErr := os.OpenFile("CONIN$", os.O_RDWR, 0)
	out, outErr := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, fmt.Errorf("there is no console: %w", err)
	}
	screen := windows.Handle(out.Fd())
	var screenBefore uint32
	if err := windows.GetConsoleMode(screen, &screenBefore); err != nil {
		return nil, fmt.Errorf("there is no console: %w", err)
	}
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return nil, fmt.Errorf("the console has no raw mode: %w", err)
	}
	t := &Terminal{in: in, out: out, resized: make(chan os.Signal, 1)}
	t.restore = func() {
		_ = term.Restore(int(in.Fd()), before)
		_ = windows.SetConsoleMode(screen, screenBefore)
	}
	const sequences = windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING | windows.DISABLE_NEWLINE_AUTO_RETURN
	if err := windows.SetConsoleMode(screen, screenBefore|sequences); err != nil {
		t.Restore()
		return nil, fmt.Errorf("the console takes no escape sequences: %w", err)
	}
	go t.watchSize(t.Size())
	return t, nil
}

func (t *Terminal) watchSize(cols, rows int) {
	for range time.Tick(sizePoll) {
		if nowCols, nowRows := t.Size(); (nowCols != cols || nowRows != rows) && len(t.resized) == 0 {
			cols, rows = nowCols, nowRows
			t.resized <- nil
		}
	}
}

func (t *Terminal) Read(keys []byte) (int, error) {
	n, err := t.in.Read(keys)
	if errors.Is(err, io.EOF) { // how Go reports Ctrl+Z on a console
		return copy(keys, "\x1a"), nil
	}
	return n, err
}

// Suspend does nothing.
func (*Terminal) Suspend() {}

// SetTitle names the window of the process's console.
func SetTitle(title string) {
	if text, err := windows.UTF16PtrFromString(title); err == nil {
		_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleTitleW").Call(uintptr(unsafe.Pointer(text)))
	}
}
