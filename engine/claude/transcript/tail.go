package transcript

import (
	"bytes"
	"hash/crc32"
	"os"
	"slices"
	"time"

	"kaiwu/engine/api"
)

// Each step back reads as much as all before it, within these bounds.
const (
	shortestStep = 256 << 10
	longestStep  = 4 << 20
)

// Stamp tells one state of a transcript from another.
type Stamp struct {
	Size     int64
	Modified int64
}

// StampOf returns the stamp of a file.
func StampOf(info os.FileInfo) Stamp { return Stamp{info.Size(), info.ModTime().UnixNano()} }

// Time is when the file was last written.
func (s Stamp) Time() time.Time { return time.Unix(0, s.Modified) }

// Tail reads a transcript from its end backwards, so that the end of a huge one costs no more than a small one.
// Its entries are always the last of those that a Reader gives. It is not safe for concurrent use.
type Tail struct {
	// Stamp is the state that is read. What Claude appends later is not.
	Stamp Stamp
	// Brief leaves out the input and result of tools, which are most of the memory.
	Brief bool

	path string
	// start is where the lines that were read begin.
	start int64
	read  []understood // last line first
}

// understood is what a tree needs of a line. The whole record would be most of a Tail's memory.
type understood struct {
	parent, logicalParent, kind, subtype, reply string

	meaning *meaning
}

// NewTail returns a Tail that has read nothing yet.
func NewTail(path string) (*Tail, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return &Tail{Stamp: StampOf(info), path: path, start: info.Size()}, nil
}

// Whole reports whether the start of the file has been reached.
func (t *Tail) Whole() bool { return t.start == 0 }

// Until reads back until enough accepts the entries or there are no more. A nil enough asks for all.
func (t *Tail) Until(enough func([]api.Entry) bool) ([]api.Entry, error) {
	// The file is not kept open: on Windows that would keep Claude from deleting it.
	file, err := os.Open(t.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var buffer []byte
	for !t.Whole() {
		if enough != nil {
			if entries := t.entries(); enough(entries) {
				return entries, nil
			}
		}
		if buffer, err = t.stepBack(file, buffer); err != nil {
			return nil, err
		}
	}
	return t.entries(), nil
}

func (t *Tail) stepBack(file *os.File, buffer []byte) ([]byte, error) {
	lines, start, err := linesBefore(file, t.start, min(max(t.Stamp.Size-t.start, shortestStep), longestStep), buffer)
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Backward(slices.Collect(bytes.Lines(lines))) {
		if r, ok := parse(line); ok && r.UUID != "" && bytes.HasSuffix(line, []byte("\n")) {
			t.read = append(t.read, t.understand(r))
		}
	}
	t.start = start
	return lines[:0], nil
}

// linesBefore returns at least one line that ends at end, in about size bytes, and the offset of the first.
func linesBefore(file *os.File, end, size int64, buffer []byte) (lines []byte, start int64, err error) {
	for ; ; size *= 2 {
		start = max(end-size, 0)
		buffer = slices.Grow(buffer[:0], int(end-start))[:end-start]
		if _, err := file.ReadAt(buffer, start); err != nil || start == 0 {
			return buffer, start, err
		}
		if cut := bytes.IndexByte(buffer, '\n') + 1; cut > 0 && cut < len(buffer) {
			return buffer[:copy(buffer, buffer[cut:])], start + int64(cut), nil
		}
	}
}

func (t *Tail) understand(r *record) understood {
	m := interpret(r)
	m.events, m.controls = nil, api.Controls{}
	if t.Brief {
		for i := range m.results {
			m.results[i].Content = nil
		}
		for i := range m.rows {
			m.rows[i].Tool = m.rows[i].Tool.Brief()
		}
	}
	return understood{r.Parent, r.LogicalParent, r.Type, r.Subtype, r.Message.ID, m}
}

func (t *Tail) entries() []api.Entry {
	tree := newTree()
	var r record
	for _, line := range slices.Backward(t.read) {
		r.UUID, r.Parent, r.LogicalParent = line.meaning.id, line.parent, line.logicalParent
		r.Type, r.Subtype, r.Message.ID = line.kind, line.subtype, line.reply
		tree.add(&r, line.meaning)
	}
	if !t.Whole() {
		// A parent that is missing may be further back, with a rewound branch in between. So the path ends there for now.
		for _, n := range tree.byID {
			for _, child := range n.children {
				if n.place < 0 {
					child.parent = nil
				}
			}
		}
	}
	return tree.entries()
}

// Checksum covers the bytes just before size. If the file has grown and this is the same, it was only appended to.
func Checksum(path string, size int64) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return crc32.ChecksumIEEE(markBefore(file, size)), nil
}
