//go:build linux && cgo && !ci && !wayland

package system

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/godbus/dbus/v5"

	"kaiwu/app/inputmethod"
)

const (
	ibusName    = "org.freedesktop.IBus"
	ibusContext = ibusName + ".InputContext"

	// These are what the app can do. IBus draws the rest.
	drawsComposition, reportsFocus = 1 << 0, 1 << 3

	releaseMask = 1 << 30
	// IBus counts keys as the kernel does, and X11 counts from 8.
	firstKeyCode = 8

	// ibusPatience bounds each wait, during which the window stands still.
	ibusPatience = 5 * time.Second
)

// ibus talks to IBus over its own bus, where the text that a key finishes comes before the answer about that key.
// IBus's server for Xlib loses that order: when keys come fast, it hands Enter back ahead of the text before it.
type ibus struct {
	windows    inputmethod.Windows
	connection *dbus.Conn
	context    dbus.BusObject
	// window has the focus. It is 0 if none of ours has.
	window inputmethod.Window
	// composition is kept while IBus has it hidden.
	composition inputmethod.Composition

	mutex    sync.Mutex
	received []*dbus.Signal
}

func openIBus(windows inputmethod.Windows) (*ibus, error) {
	ctx, cancel := context.WithTimeout(context.Background(), ibusPatience)
	defer cancel()
	address, err := exec.CommandContext(ctx, "ibus", "address").Output()
	if err != nil {
		return nil, fmt.Errorf("ibus address: %w", err)
	}
	b := &ibus{windows: windows}
	if b.connection, err = dbus.Connect(strings.TrimSpace(string(address)), dbus.WithSignalHandler(b)); err != nil {
		return nil, err
	}
	var path dbus.ObjectPath
	err = b.connection.Object(ibusName, "/org/freedesktop/IBus").CallWithContext(ctx, ibusName+".CreateInputContext", 0, "Kaiwu").Store(&path)
	if err == nil {
		b.context = b.connection.Object(ibusName, path)
		err = b.call("SetCapabilities", uint32(drawsComposition|reportsFocus)).Err
	}
	if err != nil {
		return nil, errors.Join(err, b.connection.Close())
	}
	return b, nil
}

func (b *ibus) close() {
	_ = b.connection.Close() // IBus has usually gone already
	b.windows.Compose(b.window, inputmethod.Composition{})
	b.window = 0
}

func (b *ibus) call(method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), ibusPatience)
	defer cancel()
	return b.context.CallWithContext(ctx, ibusContext+"."+method, 0, args...)
}

func (b *ibus) tell(method string, args ...any) {
	b.context.Go(ibusContext+"."+method, dbus.FlagNoReplyExpected, nil, args...)
}

// focus takes the caret's place on the screen.
func (b *ibus) focus(window inputmethod.Window, x, y, height int32) {
	if b.window != window {
		b.window = window
		b.tell("FocusIn")
	}
	b.tell("SetCursorLocation", x, y, int32(0), height)
}

// unfocus waits for IBus, so that text which it finishes now goes to the window that is left.
func (b *ibus) unfocus(window inputmethod.Window) {
	if b.window == window {
		b.call("FocusOut")
		b.apply()
		b.windows.Compose(window, inputmethod.Composition{})
		b.window = 0
	}
}

// takes offers a key to IBus, and applies all that comes of it.
func (b *ibus) takes(symbol, code, state uint32, released bool) (taken bool) {
	if released {
		state |= releaseMask
	}
	err := b.call("ProcessKeyEvent", symbol, code-firstKeyCode, state).Store(&taken)
	if errors.Is(err, context.DeadlineExceeded) {
		slog.Warn("IBus does not answer")
		return true // it may yet act on the key, and an Enter that was meant for it must not send
	}
	forwarded := b.apply()
	return taken && forwarded != symbol
}

// DeliverSignal implements dbus.SignalHandler. Unlike a channel, it has run by the time that a later answer arrives.
func (b *ibus) DeliverSignal(_, _ string, signal *dbus.Signal) {
	b.mutex.Lock()
	b.received = append(b.received, signal)
	b.mutex.Unlock()
	b.windows.Do(func() { b.apply() }) // a click on a candidate comes with no key
}

// apply acts on the signals so far. Some engines take a key and then hand it back, and it returns the symbol of that.
func (b *ibus) apply() (forwarded uint32) {
	b.mutex.Lock()
	signals := b.received
	b.received = nil
	b.mutex.Unlock()
	for _, signal := range signals {
		var (
			text          ibusText
			cursor, other uint32
			visible       bool
			err           error
		)
		switch strings.TrimPrefix(signal.Name, ibusContext+".") {
		case "CommitText":
			err = dbus.Store(signal.Body, &text)
			b.windows.Type(b.window, text.Text)
		case "UpdatePreeditText":
			err = dbus.Store(signal.Body, &text, &cursor, &visible)
			b.composition = inputmethod.Composition{Text: text.Text, Cursor: min(int(cursor), utf8.RuneCountInString(text.Text))}
			b.show(visible)
		case "ShowPreeditText":
			b.show(true)
		case "HidePreeditText":
			b.show(false)
		case "ForwardKeyEvent":
			err = dbus.Store(signal.Body, &forwarded, &other, &other)
		}
		if err != nil {
			slog.Warn("IBus is not understood", "signal", signal.Name, "error", err)
		}
	}
	return forwarded
}

func (b *ibus) show(visible bool) {
	if visible {
		b.windows.Compose(b.window, b.composition)
	} else {
		b.windows.Compose(b.window, inputmethod.Composition{})
	}
}

// ibusText is how IBus sends a string.
type ibusText struct {
	Type        string
	Attachments map[string]dbus.Variant
	Text        string
	Attributes  dbus.Variant
}
