package stream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
)

const (
	// longestLine leaves room for large files and images in a tool's result, and bounds what a runaway line can cost.
	longestLine  = 64 << 20
	excerptBytes = 80
)

// Events returns what Claude's output says, until it ends. No line, however bad, affects the next.
func Events(output io.Reader) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		lines, parser := bufio.NewReaderSize(output, 64<<10), parser{}
		for {
			line, err := readLine(lines)
			// A last line with no end was cut off by Claude's death, which is reported by itself.
			if err != nil {
				return
			}
			if line = bytes.TrimSpace(line); len(line) == 0 {
				continue
			}
			if event := parser.parse(line); event.Kind != "" && !yield(event) {
				return
			}
		}
	}
}

// readLine returns only the start of a line that is too long.
func readLine(lines *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		piece, err := lines.ReadSlice('\n')
		if len(line) < longestLine {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func garbled(line []byte) Event {
	return Event{Kind: Garbled, Text: strings.ToValidUTF8(string(line[:min(len(line), excerptBytes)]), "")}
}
