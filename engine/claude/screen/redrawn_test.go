package screen

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/grid"
	"kaiwu/internal/testing/oldconpty"
)

// redrawn returns a capture as it arrives behind the ConPTY of Windows 10.
// There Claude shows the real cursor in place of the inverse cell that it draws for a caret, and hides it otherwise.
func (c capture) redrawn(t *testing.T) grid.Grid {
	t.Helper()
	cursor := ansi.HideCursor
	if _, inBox := frameAround(rowsOf(c.grid(t)), c.Cursor[1]); inBox && c.Cursor[0] >= promptWidth {
		cursor = ansi.ShowCursor
	}
	text := strings.NewReplacer("\n", "\r\n", "\x1b[7m", "").Replace(strings.TrimSuffix(string(c.output), "\n"))
	console := oldconpty.New(c.Size[0], c.Size[1])
	marks, _ := console.Write([]byte(ansi.SetModeSynchronizedOutput + text +
		ansi.CursorPosition(c.Cursor[0]+1, c.Cursor[1]+1) + cursor + ansi.ResetModeSynchronizedOutput))
	emulator := grid.NewEmulator(c.Size[0], c.Size[1])
	defer emulator.Close()
	if _, err := emulator.Write([]byte(marks + console.Paint())); err != nil {
		t.Fatal(err)
	}
	return emulator.Frame()
}

func TestCapturesReadTheSameWhenRedrawn(t *testing.T) {
	for _, c := range captures(t) {
		g := c.redrawn(t)
		view, want := Read(g), c.View
		if box := view.Box; box != nil && box.Unclear != "" {
			// A probe will tell, so this is right for ghost text, and for a draft if it is all there.
			ghost := want.Box != nil && want.Box.Content == Empty
			if ghost || want.Box != nil && want.Box.Text == box.Unclear && want.Box.CursorCol == 0 {
				view.Box = want.Box
			}
		}
		if c.name == "2.1.200/inline-completion" || c.name == "2.1.250/inline-completion" {
			want.Box.Text += "et" // these versions dim the rest of a command that they offer
		}
		if !reflect.DeepEqual(view, want) {
			got, _ := json.Marshal(view)
			wanted, _ := json.Marshal(want)
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, wanted)
		}
	}
}

func TestPlainGhostTextIsProvedEmptyOnlyByTheFooter(t *testing.T) {
	for name, want := range map[string]Box{
		"2.1.200/idle-manual":       {Content: Empty},
		"2.1.358/empty-suggestion":  {Content: Blank, Unclear: "run the tests"},
		"2.1.358/draft-cursor-home": {Content: Blank, Unclear: "hello world"},
	} {
		g := load(t, "testdata/"+name).redrawn(t)
		if got := Read(g).Box; got == nil || *got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
		if row, _ := ReadCaretRow(g); row != (CaretRow{Last: true}) {
			t.Errorf("%s: what is behind the caret would be copied: %+v", name, row)
		}
	}
}

func TestAPlainCompletionIsNotCopiedWithTheDraft(t *testing.T) {
	if row, _ := ReadCaretRow(load(t, "testdata/2.1.250/inline-completion").redrawn(t)); row.Text != "try /gre" {
		t.Errorf("the row is %q", row.Text)
	}
}
