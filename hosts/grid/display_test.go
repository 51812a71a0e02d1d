package grid

import (
	"fmt"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// displayAfter is given the output byte by byte, since a pty may cut it anywhere.
func displayAfter(output string) *Display {
	d := NewDisplay(20, 4)
	for i := range len(output) {
		_, _ = d.Write([]byte{output[i]})
	}
	return d
}

func rowText(d *Display, y int) (text string) {
	for _, cell := range d.Row(nil, y) {
		text += cell.Content
	}
	return text
}

func TestKeysTakeTheFormThatTheProgramAskedFor(t *testing.T) {
	const kitty, xterm, application = "\x1b[>1u", "\x1b[>4;2m", "\x1b[?1h"
	for _, c := range []struct {
		asked string
		key   rune
		held  Modifiers
		want  string
	}{
		{"", uv.KeyEnter, 0, "\r"}, {kitty, uv.KeyEnter, 0, "\r"}, {"", uv.KeyEnter, Shift, "\r"},
		{kitty, uv.KeyEnter, Shift, "\x1b[13;2u"}, {xterm, uv.KeyEnter, Shift, "\x1b[27;2;13~"}, {kitty + "\x1b[<u", uv.KeyEnter, Shift, "\r"},
		{xterm, uv.KeyEnter, Alt, "\x1b\r"}, {kitty, uv.KeyTab, Shift, "\x1b[Z"}, {"", uv.KeyBackspace, 0, "\x7f"},
		{"", uv.KeyEscape, 0, "\x1b"}, {kitty, uv.KeyEscape, 0, "\x1b[27u"},
		{kitty, 'k', Ctrl, "\x0b"}, {"", ' ', Ctrl, "\x00"}, {kitty, '\\', Ctrl, "\x1c"}, {"", '-', Ctrl | Shift, "\x1f"},
		{"", 'p', Alt, "\x1bp"}, {"", 'p', Alt | Shift, "\x1bP"}, {kitty, 'e', Ctrl | Shift, "\x1b[101;6u"},
		{"", uv.KeyUp, 0, "\x1b[A"}, {application, uv.KeyUp, 0, "\x1bOA"}, {application, uv.KeyLeft, Ctrl, "\x1b[1;5D"},
		{"", uv.KeyF1, 0, "\x1bOP"}, {"", uv.KeyF12, Shift, "\x1b[24;2~"}, {"", uv.KeyDelete, 0, "\x1b[3~"},
	} {
		if got := displayAfter(c.asked).Key(c.key, c.held); got != c.want {
			t.Errorf("after %q, key %d with %d sends %q, want %q", c.asked, c.key, c.held, got, c.want)
		}
	}
}

func TestAPasteCannotEndItselfOrPressKeys(t *testing.T) {
	got := displayAfter(ansi.SetModeBracketedPaste).Paste("甲\r\n\x1b[201~\x03\u009b\tb\n")
	if want := "\x1b[200~甲\r[201~\tb\r\x1b[201~"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheProgramHearsOfTheMouseOnlyWhatItAskedFor(t *testing.T) {
	for asked, want := range map[string]string{
		"":                  "",
		"\x1b[?1000h":       "\x1b[M #$\x1b[M##$",
		"\x1b[?1000;1006h":  "\x1b[<0;3;4M\x1b[<0;3;4m",
		"\x1b[?1002;1006h":  "\x1b[<0;3;4M\x1b[<32;3;4M\x1b[<0;3;4m",
		"\x1b[?1003;1006h":  "\x1b[<35;3;4M\x1b[<0;3;4M\x1b[<32;3;4M\x1b[<0;3;4m",
		"\x1b[?1003h\x1bc.": "",
	} {
		d := displayAfter(asked)
		got := d.Mouse(Motion, ansi.MouseNone, 0, 2, 3) + d.Mouse(Press, ansi.MouseLeft, 0, 2, 3) +
			d.Mouse(Motion, ansi.MouseLeft, 0, 2, 3) + d.Mouse(Release, ansi.MouseLeft, 0, 2, 3)
		if got != want {
			t.Errorf("after %q: got %q, want %q", asked, got, want)
		}
	}
}

func TestQuestionsAreAnsweredButNeverAboutTheClipboardOrTitle(t *testing.T) {
	d := displayAfter("ab\x1b[6n\x1b]52;c;?\a\x1b]0;标题\a\x1b[21t\x1b]11;?\x1b\\")
	if got, want := d.TakeAnswers(), "\x1b[1;3R\x1b]11;rgb:0000/0000/0000\a"; got != want {
		t.Errorf("the answers are %q, want %q", got, want)
	}
	if copied, text := d.TakeCopied(), rowText(d, 0); copied != "" || text != "ab" {
		t.Errorf("copied %q, and shows %q", copied, text)
	}
	if copied := displayAfter("\x1b]52;c;5L2g5aW9\a").TakeCopied(); copied != "你好" {
		t.Errorf("copied %q", copied)
	}
}

func TestANoticeBeforeTheFirstFrameIsNoBeginning(t *testing.T) {
	const notice = "\x1b[?2004h\x1b[1m\x1b[HLoading Zellij"
	if displayAfter(notice).Begun() || !displayAfter(notice+"\x1b[?25l\x1b[1;1H").Begun() {
		t.Error("keys would be sent too early, or never")
	}
}

func TestAnErasedScreenHasTheBackgroundColour(t *testing.T) {
	d := displayAfter("a\r\nb\x1b[44m\x1b[2J")
	for y := range 4 {
		if cells := d.Row(nil, y); len(cells) != 20 || cells[0].Style.Bg != ansi.Blue || cells[0].Content != " " {
			t.Errorf("row %d is %+v", y, cells)
		}
	}
}

func TestALinkKeepsItsWholeAddress(t *testing.T) {
	first := displayAfter("\x1b]8;id=1;https://example.com/本;a=b%20c\x1b\\a\x1b]8;;\x1b\\b")
	for _, d := range []*Display{first, displayAfter(first.Repaint())} {
		if cells := d.Row(nil, 0); len(cells) != 2 || cells[0].Link.URL != "https://example.com/%E6%9C%AC%3Ba=b%20c" || cells[1].Link.URL != "" {
			t.Errorf("the cells are %+v", cells)
		}
	}
}

func TestAnEndlessCommandTakesNoMemoryAndShowsNothing(t *testing.T) {
	d := NewDisplay(20, 4)
	_, _ = d.Write([]byte("\x1b]52;c;" + strings.Repeat("QUFB", longestCommand)))
	if held := cap(d.filter.pending); held > longestSequence {
		t.Errorf("%d bytes are held", held)
	}
	if _, _ = d.Write([]byte("\aafter")); rowText(d, 0) != "after" || d.TakeCopied() != "" {
		t.Errorf("it shows %q", rowText(d, 0))
	}
}

func TestALowerScreenKeepsItsLastRowsAndTheRestAsHistory(t *testing.T) {
	d := displayAfter("1\r\n2\r\n3\r\n4\r\n$ ")
	d.Resize(20, 2)
	_, _ = d.Write([]byte("ls"))
	var rows []string
	for y := -d.History(); y < 2; y++ {
		rows = append(rows, rowText(d, y))
	}
	if got := fmt.Sprintf("%q", rows); got != `["1" "2" "3" "4" "$ ls"]` {
		t.Errorf("the rows are %s", got)
	}
}

func FuzzDisplay(f *testing.F) {
	f.Add("\x1b[9999;9999r\x1b[9999L界\x1b]8;;\xff\x9c\x1b[?1049h\x1b[5;2r\x1bM\x1b[99999b", uint8(1), uint8(1))
	f.Fuzz(func(t *testing.T, output string, cols, rows uint8) {
		d := NewDisplay(20, 4)
		_, _ = d.Write([]byte(output))
		d.Resize(int(cols), int(rows))
		_, _ = d.Write([]byte(output))
		width, height := d.Size()
		for y := -d.History(); y < height; y++ {
			if cells := d.Row(nil, y); len(cells) > width {
				t.Fatalf("row %d has %d cells of %d", y, len(cells), width)
			}
		}
	})
}
