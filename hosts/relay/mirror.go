package relay

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/grid"
)

const (
	// frameWait is how long an unfinished frame may hide the screen.
	frameWait = 200 * time.Millisecond
	// paintGap is more than the time between two paints of a console that redraws, which may each have half of a frame.
	paintGap = 40 * time.Millisecond
)

// mirror follows the program's output, and puts each whole frame into the State.
type mirror struct {
	state *watched[State]

	mu       sync.Mutex
	emulator *grid.Emulator
	lastSeen grid.Grid // the last frame that was not empty
	redrawn  bool      // the last frame was
	// While changes are kept back, overdue runs. They are shown at the deadline at the latest.
	overdue  *time.Timer
	deadline time.Time
}

func newMirror(state *watched[State], cols, rows int) *mirror {
	m := &mirror{state: state, emulator: grid.NewEmulator(cols, rows)}
	m.publish()
	return m
}

// write returns an error if the screen was lost and the program should draw it again.
func (m *mirror) write(output []byte) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, part := range frames(output) {
		if _, fault := m.emulator.Write(part); fault != nil {
			err = fault
		}
		m.publishWhole()
	}
	return err
}

// frames cuts output where what follows would hide a finished frame:
// before the alternate screen is left, and before an update that does not end in it.
func frames(output []byte) [][]byte {
	leave := bytes.LastIndex(output, []byte(ansi.ResetModeAltScreenSaveCursor))
	begin := bytes.LastIndex(output, []byte(ansi.SetModeSynchronizedOutput))
	if begin > 0 && bytes.Contains(output[begin:], []byte(ansi.ResetModeSynchronizedOutput)) {
		begin = 0
	}
	var parts [][]byte
	from := 0
	for _, cut := range []int{min(leave, begin), max(leave, begin), len(output)} {
		if cut > from {
			parts, from = append(parts, output[from:cut]), cut
		}
	}
	return parts
}

func (m *mirror) resize(cols, rows int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.emulator.Resize(cols, rows)
	m.publishWhole()
}

// lastScreen returns the last screen that was not empty, even if it is unfinished.
func (m *mirror) lastScreen() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.publish()
	return m.lastSeen.Text()
}

// publishWhole publishes the screen once no more of its frame is to come.
//
// Behind a console that redraws, the marks around a frame say nothing. But the cursor is hidden while the program draws
// and while the console paints, so its return ends a frame. Where it stays hidden, as in a dialog, a pause has to do.
func (m *mirror) publishWhole() {
	switch {
	case m.emulator.Updating():
		m.publishAfter(frameWait)
	case m.emulator.CursorHidden() && (m.redrawn || m.emulator.Redrawn()): // by chance, a paint may fall between the marks
		m.publishAfter(paintGap)
	default:
		m.publish()
	}
}

// publishAfter publishes the screen after a pause in the output, or at the deadline.
func (m *mirror) publishAfter(pause time.Duration) {
	if m.overdue == nil {
		m.deadline = time.Now().Add(frameWait)
	} else {
		m.overdue.Stop()
	}
	var timer *time.Timer
	timer = time.AfterFunc(min(pause, time.Until(m.deadline)), func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.overdue == timer {
			m.publish()
		}
	})
	m.overdue = timer
}

func (m *mirror) publish() {
	if m.overdue != nil {
		m.overdue.Stop()
		m.overdue = nil
	}
	frame := m.emulator.Frame()
	m.redrawn = frame.Redrawn
	if slices.ContainsFunc(frame.Lines, func(line grid.Line) bool { return line.Text() != "" }) {
		m.lastSeen = frame
	}
	m.state.try(func(s *State) bool {
		changed := !s.Grid.Equal(frame)
		s.Grid = frame
		return changed
	})
}
