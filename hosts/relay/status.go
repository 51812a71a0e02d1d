package relay

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Status is the plain text of a status line: Title on the left, Hint on the right.
type Status struct {
	Title, Hint string
	// KeepCursor shows a hidden cursor as a thin bar. zellij 0.43 leaves a hidden one anywhere,
	// and an input method opens its candidates where the cursor is.
	KeepCursor bool
}

const steadyBar = 6

// longestString bounds the wait for the end of a control string. A copy to the clipboard can be long.
const longestString = 4 << 20

// statusTerminal is all but the last row of a Terminal. A scrolling region keeps the program out of that row,
// and the status is drawn again whenever the program erases it. Only whole sequences are written.
type statusTerminal struct {
	Terminal
	status  Status
	resized chan os.Signal

	mu         sync.Mutex
	cols, rows int // the program's
	pending    []byte
}

func withStatus(ctx context.Context, whole Terminal, status Status) Terminal {
	t := &statusTerminal{Terminal: whole, status: status, resized: make(chan os.Signal, 1)}
	t.measure()
	go func() {
		for {
			select {
			case signal := <-whole.Resized():
				if t.measure(); len(t.resized) == 0 {
					t.resized <- signal
				}
			case <-ctx.Done():
				return
			}
		}
	}()
	return t
}

func (t *statusTerminal) Resized() <-chan os.Signal { return t.resized }

// Size takes no lock, which a stalled host would be holding.
func (t *statusTerminal) Size() (cols, rows int) {
	cols, rows = t.Terminal.Size()
	return cols, max(rows-1, 1)
}

func (t *statusTerminal) measure() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cols, t.rows = t.Size()
	_, _ = t.Terminal.Write([]byte(t.draw(t.region(0, 0))))
}

func (t *statusTerminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	rest := append(t.pending, output...)
	out := make([]byte, 0, len(rest))
	erased := false
	for length := outputLength(rest); length > 0; length = outputLength(rest) {
		token := rest[:length]
		rest = rest[length:]
		params, final := controlSequence(token)
		switch {
		case final == 'r' && !strings.ContainsAny(params, "?$"):
			out = append(out, t.region(number(params, 0, 0), number(params, 1, 0))...)
		case final == 'h' && params == "?9001":
			// ConPTY asks for Windows' own encoding of keys, in which Kaiwu's could not be recognised.
		case setsTitle(token):
			// The window is named after the session, on every host and however late it attaches.
		case t.status.KeepCursor && params == "?25" && final == 'l':
			out = append(out, ansi.SetCursorStyle(steadyBar)...)
		case t.status.KeepCursor && params == "?25" && final == 'h':
			out = append(out, ansi.SetCursorStyle(0)...)
		case startsAfresh(token, params, final):
			out = append(append(out, token...), t.draw(t.region(0, 0))...)
		default:
			out, erased = append(out, token...), erased || final == 'J'
		}
	}
	if t.pending = rest; len(rest) == 0 {
		t.pending = nil
	}
	if erased {
		out = append(out, t.draw("")...)
	}
	_, err := t.Terminal.Write(out)
	return len(output), err
}

func setsTitle(token []byte) bool {
	return bytes.HasPrefix(token, []byte("\x1b]0;")) || bytes.HasPrefix(token, []byte("\x1b]2;"))
}

// startsAfresh recognises a reset and a change of screens, after which there may be no status and no region.
func startsAfresh(token []byte, params string, final byte) bool {
	if final == 'h' || final == 'l' {
		modes, private := strings.CutPrefix(params, "?")
		return private && slices.ContainsFunc(strings.Split(modes, ";"), func(mode string) bool {
			return mode == "47" || mode == "1047" || mode == "1049"
		})
	}
	return string(token) == ansi.ResetInitialState || final == 'p' && params == "!"
}

// region sets the scrolling region within the program's rows. 0 means the edge.
func (t *statusTerminal) region(top, bottom int) string {
	if bottom == 0 || bottom > t.rows {
		bottom = t.rows
	}
	return ansi.SetTopBottomMargins(max(top, 1), bottom)
}

// draw returns what runs first and draws the status, and leaves the cursor and its colours as they were.
func (t *statusTerminal) draw(first string) string {
	// The last column stays empty, so that nothing wraps.
	hint := ansi.Truncate(plain(t.status.Hint), max(t.cols-2, 0), "")
	room := max(t.cols-2-ansi.StringWidth(hint), 0)
	title := ansi.Truncate(plain(t.status.Title), max(room-1, 0), "")
	gap := strings.Repeat(" ", room-ansi.StringWidth(title))
	return fmt.Sprintf("\x1b7%s\x1b[%d;1H\x1b[0;2m\x1b[K %s%s%s\x1b[m\x1b8", first, t.rows+1, title, gap, hint)
}

func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// controlSequence takes a CSI sequence apart. For any other token final is 0.
func controlSequence(token []byte) (params string, final byte) {
	if len(token) < 3 || token[0] != ansi.ESC || token[1] != '[' {
		return "", 0
	}
	return string(token[2 : len(token)-1]), token[len(token)-1]
}

// outputLength measures the text or the sequence that output begins with. It is 0 if that is unfinished.
func outputLength(output []byte) int {
	switch start := bytes.IndexByte(output, ansi.ESC); {
	case start > 0:
		return start
	case start < 0:
		for i := len(output) - 1; i >= max(len(output)-utf8.UTFMax, 0); i-- {
			if utf8.RuneStart(output[i]) && !utf8.FullRune(output[i:]) {
				return i
			}
		}
		return len(output)
	case len(output) == 1:
		return 0
	case strings.IndexByte("]PX^_", output[1]) >= 0:
		return controlStringLength(output)
	}
	from, finals := 1, byte('0')
	if output[1] == '[' {
		from, finals = 2, '@'
	}
	for i := from; i < len(output); i++ {
		if output[i] == ansi.ESC {
			return i
		} else if output[i] >= finals {
			return i + 1
		}
	}
	return 0
}

func controlStringLength(output []byte) int {
	end := 2 + bytes.IndexAny(output[2:], "\a\x18\x1b")
	switch {
	case end < 2 && len(output) > longestString:
		return len(output)
	case end < 2 || output[end] == ansi.ESC && end+1 == len(output):
		return 0
	case output[end] != ansi.ESC:
		return end + 1
	case output[end+1] == '\\':
		return end + 2
	}
	return end
}
