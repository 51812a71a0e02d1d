package transcript

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"math"
	"os"
	"strconv"

	"kaiwu/engine/api"
)

const markBytes = 1024

// Reader follows one transcript. It is not safe for concurrent use.
type Reader struct {
	path string
	// ofAgent is true for a teammate's or subagent's own transcript.
	ofAgent bool

	file   fs.FileInfo
	offset int64
	// mark is the bytes just before offset. If they change, the file was rewritten in place.
	mark  []byte
	tree  tree
	tally tally

	// told maps the hash of a line with events to the pass over the file that first met it.
	told map[uint64]int
	seed maphash.Seed
	pass int

	// named counts the events that have been named after each line in this pass.
	named map[string]int

	events []Event
	early  []*node // written before their parents
	ended  bool    // the last event was TurnEnded
}

// NewReader returns a Reader at the start of path, which need not exist.
func NewReader(path string) *Reader {
	return &Reader{path: path, tree: newTree(), tally: newTally(), told: map[uint64]int{}, seed: maphash.MakeSeed(), named: map[string]int{}}
}

// Read consumes the complete lines added since the last call and returns their events, a prompt's before its
// answer's. A file that was cut or replaced is read anew, but no event is told twice.
func (r *Reader) Read() ([]Event, error) {
	err := r.readLines()
	for _, n := range r.early {
		r.release(n)
	}
	events := r.events
	r.events, r.early = nil, nil
	return events, err
}

// Entries returns the conversation as of the last Read, in a slice that the caller may keep.
func (r *Reader) Entries() []api.Entry { return r.tree.entries() }

func (r *Reader) readLines() error {
	file, err := os.Open(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		r.restart()
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !os.SameFile(r.file, info) || !bytes.Equal(r.mark, markBefore(file, r.offset)) {
		r.restart()
	}
	r.file = info

	lines := bufio.NewScanner(io.NewSectionReader(file, r.offset, info.Size()-r.offset))
	lines.Buffer(make([]byte, min(max(info.Size()-r.offset, 1), 1<<20)), math.MaxInt)
	lines.Split(completeLines)
	for lines.Scan() {
		r.offset += int64(len(lines.Bytes()))
		r.take(lines.Bytes())
	}
	r.mark = markBefore(file, r.offset)
	return lines.Err()
}

func (r *Reader) restart() {
	r.offset, r.mark, r.tree, r.tally = 0, nil, newTree(), newTally()
	r.pass++
	clear(r.named)
}

func markBefore(file *os.File, offset int64) []byte {
	mark := make([]byte, min(offset, markBytes))
	n, _ := file.ReadAt(mark, offset-int64(len(mark))) // a short mark differs, which is the answer
	return mark[:n]
}

func completeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	return 0, nil, nil
}

func (r *Reader) take(line []byte) {
	record, ok := parseAny(line)
	if !ok || record.Sidechain != r.ofAgent {
		return
	}
	meaning := interpret(record)
	events := meaning.events
	r.tally.add(record, len(events) > 0)
	if len(events) > 0 && r.toldBefore(line) {
		events = nil
	}
	if record.UUID == "" {
		r.name(events, line)
		r.tell(events)
		return
	}
	n := r.tree.add(record, meaning)
	if n == nil {
		return
	}
	n.held = events
	if n.parent != nil && n.parent.waiting {
		r.early = append(r.early, n)
	} else {
		r.release(n)
	}
}

// name gives ids to the events of a line that has none. Two equal prompts that leave the queue in one millisecond have equal lines.
func (r *Reader) name(events []Event, line []byte) {
	for i := range events {
		id := fmt.Sprintf("%x", sha256.Sum256(bytes.TrimSpace(line)))[:24]
		events[i].Record = id + "." + strconv.Itoa(r.named[id])
		r.named[id]++
	}
}

func (r *Reader) toldBefore(line []byte) bool {
	hash := maphash.Bytes(r.seed, line)
	if r.told[hash] == 0 {
		r.told[hash] = r.pass
	}
	return r.told[hash] != r.pass
}

// release tells n's events, then those of the records that waited for it.
func (r *Reader) release(n *node) {
	if !n.waiting {
		return
	}
	r.tell(n.held)
	n.held, n.waiting = nil, false
	for _, child := range n.children {
		r.release(child)
	}
}

func (r *Reader) tell(events []Event) {
	for _, event := range events {
		// A turn's last reply or API error is usually followed by a record of its end.
		if event.Kind != TurnEnded || event.Text != "" || !r.ended {
			r.events = append(r.events, event)
		}
		r.ended = event.Kind == TurnEnded || r.ended && event.Kind == TurnClosed
	}
}
