package grid

import "github.com/charmbracelet/x/ansi"

// marks notices a console that redraws. A program that marks its frames (mode 2026) draws only between the marks.
// Windows' old ConPTY passes the marks on at once and paints later, so that the drawing arrives outside them.
type marks struct {
	// closed means that the latest mark ended a frame. It stays false for a program that sends none.
	closed bool
	// missed means that the latest drawing came after such a mark.
	missed bool
}

func (m *marks) follow(sequence []byte) {
	switch string(sequence) {
	case ansi.SetModeSynchronizedOutput:
		m.closed = false
	case ansi.ResetModeSynchronizedOutput:
		m.closed = true
	case ansi.ShowCursor: // a paint may have no text, and only put the cursor in its place
		m.missed = m.missed || m.closed
	}
}

func (m *marks) drawn() { m.missed = m.closed }

// Redrawn is what Frame would give as Grid.Redrawn.
func (e *Emulator) Redrawn() bool { return e.filter.marks.missed }

// Frame is Snapshot for an emulator that gets a program's output straight from its pty, which may have redrawn it.
func (e *Emulator) Frame() Grid {
	screen := e.Snapshot()
	if screen.Redrawn = e.Redrawn(); screen.Redrawn && e.CursorHidden() {
		screen.CursorX, screen.CursorY = Nowhere, Nowhere // it is only where the painting ended
	}
	return screen
}
