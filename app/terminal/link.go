package terminal

import (
	"context"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"kaiwu/engine/api"
	"kaiwu/hosts/grid"
	"kaiwu/hosts/native"
)

const (
	ended        api.Code = "desktop.terminal_view.ended"
	cannotAttach api.Code = "desktop.terminal_view.cannot_attach"

	// leavePatience is how long an attach gets to pass on the last keys and end by itself.
	leavePatience = 5 * time.Second
	// escapeGap keeps an Esc and the next key from being read as Alt with that key. Claude Code waits 50 ms.
	escapeGap = 60 * time.Millisecond
	// mostAnswers bounds what waits for a program that asks questions and reads nothing.
	mostAnswers = 64 << 10
)

// input is something that the user did. It is put into bytes only when it is sent,
// since their form depends on modes that the program may not have set yet.
type input struct {
	// text is what was typed or pasted, to be shown if it cannot be sent.
	text   string
	encode func(*grid.Display) string
}

// link is one run of an attach command, and the screen that it has drawn. Its methods never wait for the program.
type link struct {
	// changed is called, on any goroutine, when the screen has changed.
	changed func()
	// drawn has a value after the program has finished a change.
	drawn chan struct{}

	mu       sync.Mutex
	display  *grid.Display
	terminal native.Terminal // nil until the command has started
	waiting  []input
	answers  string
	over     bool
	// wake has a value while there may be something to write.
	wake chan struct{}

	leaving context.Context //nolint:containedctx // it ends when the link has to, whatever the program does
	cut     context.CancelFunc
}

func newLink(display *grid.Display, changed func()) *link {
	l := &link{display: display, changed: changed, wake: make(chan struct{}, 1), drawn: make(chan struct{}, 1)}
	l.leaving, l.cut = context.WithCancel(context.Background())
	return l
}

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// with gives use the screen, which nothing changes meanwhile.
func (l *link) with(use func(*grid.Display)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	use(l.display)
}

func (l *link) send(in input) {
	l.with(func(*grid.Display) {
		if !l.over {
			l.waiting = append(l.waiting, in)
		}
	})
	signal(l.wake)
}

func (l *link) isOver() (over bool) {
	l.with(func(*grid.Display) { over = l.over })
	return over
}

func (l *link) resize(cols, rows int) {
	l.with(func(display *grid.Display) {
		if oldCols, oldRows := display.Size(); cols == oldCols && rows == oldRows {
			return
		}
		if display.Resize(cols, rows); l.terminal != nil {
			l.terminal.Resize(cols, rows)
		}
	})
}

// leave detaches with the key that does so on every host. Hanging up at once could lose the keys before it.
func (l *link) leave() {
	l.send(input{encode: func(display *grid.Display) string { return display.Key('\\', grid.Ctrl) }})
	time.AfterFunc(leavePatience, l.cut)
}

// run returns when the attach has ended, with what the user wrote that it never got.
func (l *link) run(command func(context.Context) (api.AttachCommand, error)) (unsent string, err error) {
	err = l.attach(command)
	l.cut()
	l.with(func(*grid.Display) {
		for _, in := range l.waiting {
			unsent += in.text
		}
		l.waiting, l.over = nil, true
	})
	return unsent, err
}

func (l *link) attach(command func(context.Context) (api.AttachCommand, error)) error {
	attach, err := command(l.leaving)
	if err != nil {
		return err
	}
	var cols, rows int
	l.with(func(display *grid.Display) { cols, rows = display.Size() })
	terminal, err := native.StartInTerminal(attach.Argv, attach.Env, attach.Unset, cols, rows)
	if err != nil {
		return cannotAttach.Because(err)
	}
	l.with(func(display *grid.Display) {
		l.terminal = terminal
		terminal.Resize(display.Size())
	})
	status := make(chan int, 1)
	context.AfterFunc(l.leaving, func() { status <- terminal.Close() })
	go l.write(terminal)
	l.read(terminal)
	l.cut()
	if status := <-status; status != 0 {
		return ended.With(api.Args{ExitStatus: status, Detail: l.lastLine()})
	}
	return nil
}

func (l *link) read(terminal native.Terminal) {
	output := make([]byte, 32<<10)
	for {
		n, err := terminal.Read(output)
		var whole, toWrite bool
		l.with(func(display *grid.Display) {
			_, _ = display.Write(output[:n]) // after a fault the screen is empty, and fills again
			if answers := display.TakeAnswers(); len(l.answers) < mostAnswers {
				l.answers += answers
			}
			whole, toWrite = !display.Updating(), l.answers != "" || len(l.waiting) > 0
		})
		if toWrite {
			signal(l.wake)
		}
		if whole {
			signal(l.drawn)
		}
		if l.changed(); err != nil {
			return
		}
	}
}

// write holds the user's input back until the program has begun to draw. Before that, the terminal would echo it or throw it away.
func (l *link) write(terminal native.Terminal) {
	for {
		select {
		case <-l.wake:
		case <-l.leaving.Done():
			return
		}
		for bytes, ok := l.next(); ok; bytes, ok = l.next() {
			if _, err := terminal.Write([]byte(bytes)); err != nil {
				return
			}
			if bytes == "\x1b" {
				time.Sleep(escapeGap)
			}
		}
	}
}

func (l *link) next() (bytes string, ok bool) {
	l.with(func(display *grid.Display) {
		if ok = l.answers != ""; ok {
			bytes, l.answers = l.answers, ""
		} else if ok = len(l.waiting) > 0 && display.Begun(); ok {
			bytes, l.waiting = l.waiting[0].encode(display), l.waiting[1:]
		}
	})
	return bytes, ok
}

// lastLine is where a program that fails says why.
func (l *link) lastLine() (line string) {
	l.with(func(display *grid.Display) {
		for y := display.Cursor().Y; y >= 0 && line == ""; y-- {
			line = strings.TrimSpace(textOf(display.Row(nil, y)))
		}
	})
	return line
}

func textOf(cells []uv.Cell) string {
	var text strings.Builder
	for i := range cells {
		text.WriteString(cells[i].Content)
	}
	return text.String()
}
