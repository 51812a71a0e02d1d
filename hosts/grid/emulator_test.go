package grid

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

func draw(cols, rows int, writes ...string) Grid {
	e := NewEmulator(cols, rows)
	defer e.Close()
	for _, output := range writes {
		_, _ = e.Write([]byte(output))
	}
	return e.Snapshot()
}

func TestOutputReadsTheSameWhereverItIsCut(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"title with byte 9C":  {"❯ \x1b]0;✳ 本 Claude Code\a\x1b]2;✳ x\x1b\\ok", "❯ ok"},
		"passthrough":         {"a\x1bPtmux;\x1b\x1b]52;c;5pys\a\x1b\\b", "ab"},
		"queries":             {"\x1b[c\x1b[6n\x1b[?2026$p\x1b]11;?\a\x1b[>0qok", "ok"},
		"marks and joiners":   {"e\u0301 👨‍👩‍👧 ❤️ 👍🏽 你好\r\nx", "e\u0301 👨‍👩‍👧 ❤️ 👍🏽 你好\nx"},
		"mark after a wrap":   {strings.Repeat("a", 20) + "e\u0301b", strings.Repeat("a", 20) + "\ne\u0301b"},
		"wide up to the edge": {"一二三四五六七八九十百\x1b[1m千", "一二三四五六七八九十\n百千"},
		"wide over the edge":  {"a一二三四五六七八九十百", "a一二三四五六七八九\n十百"},
		"full row, new line":  {"一二三四五六七八九十\r\n百", "一二三四五六七八九十\n百"},
		"huge parameter":      {"\x1b[2000000000Zok", "ok"},
	} {
		whole := draw(20, 3, c.output)
		if whole.Text() != c.want {
			t.Errorf("%s: got %q, want %q", name, whole.Text(), c.want)
		}
		for i := range len(c.output) {
			if cut := draw(20, 3, c.output[:i], c.output[i:]); !reflect.DeepEqual(cut, whole) {
				t.Errorf("%s, cut at %d: got %+v, want %+v", name, i, cut, whole)
			}
		}
	}
}

func TestSpansKeepStylesAndTheCaret(t *testing.T) {
	got := draw(20, 1, "你a\x1b[2mb\x1b[0;1;38;2;1;2;3mc\x1b[0;30md\x1b[m \x1b[7m \x1b[m  \x1b[4G")
	want := Grid{Cols: 20, CursorX: 3, Lines: []Line{{
		{Text: "你a", Width: 3},
		{Text: "b", Width: 1, Dim: true},
		{Text: "c", Width: 1, Bold: true, Color: HasColor | 0x010203},
		{Text: "d", Width: 1, Color: HasColor},
		{Text: " ", Width: 1},
		{Text: " ", Width: 1, Inverse: true},
	}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestFaultLeavesAWorkingScreen(t *testing.T) {
	e := NewEmulator(20, 2)
	e.term.RegisterCsiHandler('z', func(ansi.Params) bool { panic("fault") })
	if _, err := e.Write([]byte("old\x1b[z")); err == nil {
		t.Error("the fault was not reported")
	}
	if _, err := e.Write([]byte("new")); err != nil || e.Snapshot().Text() != "new" {
		t.Errorf("got %q, %v", e.Snapshot().Text(), err)
	}
}

func FuzzOutputFilter(f *testing.F) {
	f.Add([]byte("a\x1b]0;✳\a\x1b[1;99999H你\xe4\x1bP\x1b\x1b\\e\u0301\x1b(0"), uint(7))
	f.Fuzz(func(t *testing.T, output []byte, at uint) {
		cut := at % uint(len(output)+1)
		clean, _ := new(filter).pass(output)
		var split filter
		first, _ := split.pass(output[:cut])
		joined := string(first)
		second, _ := split.pass(output[cut:])
		if joined += string(second); joined != string(clean) {
			t.Fatalf("whole %q, cut %q", clean, joined)
		}
		if !utf8.Valid(clean) || strings.Contains(joined, "\x1b]") {
			t.Fatalf("passed %q", clean)
		}
		if screen := draw(12, 4, string(output[:cut]), string(output[cut:])); len(screen.Lines) != 4 {
			t.Fatalf("got %d rows", len(screen.Lines))
		}
	})
}
