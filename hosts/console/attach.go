package console

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"kaiwu/hosts/grid"
	"kaiwu/hosts/relay"
	"kaiwu/hosts/tty"
	"kaiwu/internal/socket"
)

// The keys that act on the attached terminal when pressed with Ctrl.
const (
	detachKey  = '\\'
	suspendKey = 'Z'
)

type typed struct {
	keys     []byte
	reserved byte
}

// attach shows the console in this terminal, until the detach key or the end of either.
func attach(path string, suspends bool) error {
	ctx, leave := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGTERM, os.Interrupt)
	defer leave()
	terminal, err := tty.Open()
	if err != nil {
		return err
	}
	defer terminal.Restore()
	reserved := string(detachKey)
	if suspends {
		reserved += string(suspendKey)
	}
	input := make(chan typed)
	go func() {
		defer leave()
		relay.ReadKeys(terminal, reserved, func(keys []byte, reserved byte) { input <- typed{keys, reserved} })
	}()
	for {
		key, err := view(ctx, path, terminal, input)
		if key != suspendKey {
			return err
		}
		terminal.Suspend()
	}
}

// view is one connection. It returns the reserved key that ended it, if one did.
func view(ctx context.Context, path string, terminal *tty.Terminal, input <-chan typed) (byte, error) {
	conn, err := socket.Dial(ctx, path)
	if err != nil {
		return 0, fmt.Errorf("the session's terminal has closed: %w", err)
	}
	// The cursor must not start in the last row, which is the status line's.
	_, _ = io.WriteString(terminal, "\n\x1b[A")
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		_, _ = io.Copy(terminal, conn)
	}()
	defer func() {
		_ = conn.Close()
		<-shown
		// CAN ends a sequence that was cut off.
		_, _ = io.WriteString(terminal, "\x18"+grid.Reset()+"\r\n\x1b[J")
	}()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	encoder := json.NewEncoder(conn) // a dead connection shows in the copy
	sendSize := func() {
		cols, rows := terminal.Size()
		_ = encoder.Encode(message{Size: size{Cols: cols, Rows: rows}})
	}
	for sendSize(); ; {
		select {
		case <-shown:
			return 0, nil
		case <-terminal.Resized():
			sendSize()
		case next := <-input:
			_ = encoder.Encode(message{Keys: next.keys})
			if next.reserved != 0 {
				return next.reserved, nil
			}
		}
	}
}
