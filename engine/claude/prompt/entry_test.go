package prompt

import (
	"strings"
	"testing"
)

func TestTextIsFoldedOnlyWhenPiecesWouldBeSlow(t *testing.T) {
	lines := func(count int) string { return strings.Repeat("x\n", count) + "end" }
	usual, low, old := Box{120, 36, "\n", "2.1.358"}, Box{120, 10, "\n", "2.1.358"}, Box{120, 36, "\n", "2.1.250"}
	for name, c := range map[string]struct {
		box        Box
		text, head string
		folded     bool
	}{
		"one long line":            {usual, strings.Repeat("x", longestUnfolded), "", false},
		"a longer one":             {usual, strings.Repeat("x", longestUnfolded+1), "", true},
		"500 lines":                {usual, lines(499), "", false},
		"more lines":               {usual, lines(502), "", true},
		"fewer on a low screen":    {low, lines(130), "", true},
		"a command":                {usual, "/review " + lines(600), "/review ", true},
		"pictures":                 {usual, strings.Repeat("a.png\n", 600), "", true},
		"pictures, with no shield": {old, strings.Repeat("a.png\n", 600), "", false},
	} {
		if entry := c.box.Enter(c.text, false, false); entry.Folded != c.folded || entry.Head != c.head {
			t.Errorf("%s: folded is %t after %q", name, entry.Folded, entry.Head)
		}
	}
}

func TestOnlyWhatClaudeWouldTakeOutIsShielded(t *testing.T) {
	const want = ".png\x01\n'a.JPEG'\x01 /b.gif\x01\u3000c.pngs d.go [If [O\x01"
	if got := shielded(strings.ReplaceAll(want, shield, "")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
