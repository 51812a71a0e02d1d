package relay

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"kaiwu/hosts/grid"
)

type recordedTerminal struct {
	bytes.Buffer
	writes []string
}

func (r *recordedTerminal) Write(output []byte) (int, error) {
	if len(output) > 0 {
		r.writes = append(r.writes, string(output))
	}
	return len(output), nil
}
func (*recordedTerminal) Size() (cols, rows int)    { return 20, 5 }
func (*recordedTerminal) Resized() <-chan os.Signal { return nil }

func TestOutputBelowAStatusLineIsWrittenInWholeSequences(t *testing.T) {
	whole := new(recordedTerminal)
	terminal := withStatus(t.Context(), whole, Status{Hint: "hint"})
	whole.writes = nil
	for _, b := range []byte("本\x1b]0;a title\a\x1b]9;✳ 本\a\x1b]8;;x\x1b\\\x1b(B\x1b[?9001h\x1b[2;99r\x1b[1;31m") {
		_, _ = terminal.Write([]byte{b})
	}
	if got, want := strings.Join(whole.writes, "|"), "本|\x1b]9;✳ 本\a|\x1b]8;;x\x1b\\|\x1b(B|\x1b[2;4r|\x1b[1;31m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAStatusLineStaysTextAndKeepsItsHint(t *testing.T) {
	whole := new(recordedTerminal)
	withStatus(t.Context(), whole, Status{Title: "\x1b[2J\n很长很长很长的名字", Hint: "hint"})
	screen := grid.NewEmulator(whole.Size())
	_, _ = screen.Write([]byte("top" + strings.Join(whole.writes, "") + "!"))
	if got, want := screen.Snapshot().Text(), "top!\n\n\n\n  [2J 很长很长 hint"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
