package console

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"kaiwu/hosts/grid"
)

const (
	// backlog is how many bytes a viewer may fall behind before it skips to the screen as it is then.
	backlog = 1 << 20
	// farewell is how long viewers get to take the last output.
	farewell = 500 * time.Millisecond
	// largest bounds a side of the screen.
	largest = 1000
)

// message is a line of JSON from a viewer, which gets plain output back. Consoles outlive upgrades: only add fields.
type message struct {
	Size size   `json:"size,omitzero"`
	Keys []byte `json:"keys,omitempty"`
	// End asks a Shell to end.
	End bool `json:"end,omitempty"`
}

type size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// screen is the relay's terminal. Viewers get the program's own bytes, so it is as large as the smallest of them.
type screen struct {
	*io.PipeReader
	keys    *io.PipeWriter
	resized chan os.Signal
	// end is what a viewer's End does, if anything.
	end func()

	mu       sync.Mutex
	size     size
	emulator emulator
	viewers  map[*viewer]bool
	over     bool
	changed  *sync.Cond // a viewer has something to be sent, or has left
}

// emulator is a grid.Emulator, or one that also keeps what has scrolled away.
type emulator interface {
	io.Writer
	Resize(cols, rows int)
	Asked() (kittyKeys, terminalType bool)
	Modes(terminalRows int) string
	Repaint() string
}

type viewer struct {
	conn   net.Conn
	size   size
	unsent []byte
	// lost is set while it needs the modes and the whole screen instead of output.
	lost bool
}

func newScreen(first size, emulator emulator) *screen {
	s := &screen{size: first, emulator: emulator, viewers: map[*viewer]bool{}, resized: make(chan os.Signal, 1)}
	s.PipeReader, s.keys = io.Pipe()
	s.changed = sync.NewCond(&s.mu)
	return s
}

func (s *screen) Resized() <-chan os.Signal { return s.resized }

func (s *screen) Size() (cols, rows int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size.Cols, s.size.Rows
}

// Write never waits for a viewer.
func (s *screen) Write(output []byte) (int, error) {
	s.mu.Lock()
	_, _ = s.emulator.Write(output) // the relay's own emulator fails alike, and has the program draw again
	s.broadcast(output)
	answers := s.answers()
	s.mu.Unlock()
	if answers != "" {
		_, _ = io.WriteString(s.keys, answers)
	}
	return len(output), nil
}

// answers speaks for the terminals that attach later. Claude Code asks once, at its start,
// and unless kitty's keyboard protocol is offered then, Shift+Enter is a plain Enter for good.
func (s *screen) answers() (answers string) {
	kittyKeys, terminalType := s.emulator.Asked()
	if kittyKeys {
		answers = "\x1b[?0u"
	}
	if terminalType && len(s.viewers) == 0 {
		answers += "\x1b[?62;22c"
	}
	return answers
}

func (s *screen) broadcast(output []byte) {
	for v := range s.viewers {
		if v.lost = v.lost || len(v.unsent) > backlog; v.lost {
			v.unsent = nil
		} else {
			v.unsent = append(v.unsent, output...)
		}
	}
	s.changed.Broadcast()
}

func (s *screen) admit(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go s.listen(&viewer{conn: conn, lost: true})
	}
}

// listen follows a viewer until it leaves. Its first size makes it one.
func (s *screen) listen(v *viewer) {
	for decoder := json.NewDecoder(v.conn); ; {
		var msg message
		if decoder.Decode(&msg) != nil {
			break
		}
		if msg.End && s.end != nil {
			s.end()
		}
		if msg.Size.Cols > 0 && msg.Size.Rows > 0 {
			s.resize(v, size{Cols: min(msg.Size.Cols, largest), Rows: min(msg.Size.Rows, largest)})
		}
		if len(msg.Keys) > 0 {
			_, _ = s.keys.Write(msg.Keys)
		}
	}
	_ = v.conn.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.viewers, v)
	s.fit()
}

func (s *screen) resize(v *viewer, to size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v.size = to; !s.viewers[v] {
		s.viewers[v] = true
		go s.show(v)
	}
	s.fit()
}

// fit takes the size of the smallest viewer, or keeps it if there is none. All are repainted,
// since a terminal that was resized has moved its text and dropped its scrolling region.
func (s *screen) fit() {
	smallest := size{Cols: largest, Rows: largest}
	for v := range s.viewers {
		smallest = size{Cols: min(smallest.Cols, v.size.Cols), Rows: min(smallest.Rows, v.size.Rows)}
	}
	if len(s.viewers) > 0 && smallest != s.size {
		s.size = smallest
		s.emulator.Resize(smallest.Cols, smallest.Rows)
		if len(s.resized) == 0 {
			s.resized <- nil
		}
	}
	s.broadcast([]byte(s.emulator.Repaint()))
}

// show sends a viewer its output, at its own pace.
func (s *screen) show(v *viewer) {
	for output := s.next(v); len(output) > 0; output = s.next(v) {
		if _, err := v.conn.Write(output); err != nil {
			return // the viewer has left, but listen may have its last keys still to read
		}
	}
	_ = v.conn.Close()
}

// next waits for a viewer's output, which is empty once there will be no more.
func (s *screen) next(v *viewer) (output []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.viewers[v] && !s.over && !v.lost && len(v.unsent) == 0 {
		s.changed.Wait()
	}
	if output = v.unsent; v.lost {
		output = []byte(grid.Reset() + s.emulator.Modes(v.size.Rows) + s.emulator.Repaint())
	}
	v.unsent, v.lost = nil, false
	return output
}

// dismiss lets the viewers take what is left, and hangs up on them.
func (s *screen) dismiss() {
	_ = s.Close() // keys wait for a reader, and there was none if no program started
	s.mu.Lock()
	defer s.mu.Unlock()
	s.over = true
	s.changed.Broadcast()
	for v := range s.viewers {
		_ = v.conn.SetDeadline(time.Now().Add(farewell))
	}
	for len(s.viewers) > 0 {
		s.changed.Wait()
	}
}
