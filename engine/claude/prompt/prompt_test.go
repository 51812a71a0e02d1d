package prompt

import (
	"strings"
	"testing"
	"unicode/utf16"

	"kaiwu/engine/api"
)

func TestPrepareKeepsTextFromActing(t *testing.T) {
	for text, want := range map[string]string{
		"!rm -rf x":              " !rm -rf x",
		"\u200b!ls":              " !ls",
		"exit":                   "exit.",
		"  :q \n":                "  :q.",
		"exit now":               "exit now",
		"a\x1b[201~b\x07":        "a[201~b",
		"one\r\ntwo\rthree\tend": "one\ntwo\nthree    end",
		"e\u0301":                "é",
		"👩\u200d💻":               "👩\u200d💻",
		"/compact now":           "/compact now",
	} {
		if got := Prepare(text, false); got != want {
			t.Errorf("Prepare(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOnlyANameCouldDivertAMessage(t *testing.T) {
	for text, want := range map[string]string{"@alpha hello": "alpha", "@alpha\u3000你好": "alpha", "@main.go explain": ""} {
		if got := Addressee(text); got != want {
			t.Errorf("Addressee(%q) = %q", text, got)
		}
	}
}

func TestLiteralTextIsNoCommand(t *testing.T) {
	if got := Prepare(" /fix it", true); got != `\/fix it` || Command(got) != "" {
		t.Errorf("got %q", got)
	}
	if got := Command("/srv/x.txt is what"); got != "" {
		t.Errorf("a path counts as the command %q", got)
	}
}

func TestControlsAreRecognised(t *testing.T) {
	for text, want := range map[string]api.Controls{
		"/model sonnet":           {Model: "sonnet"},
		" /effort high\n":         {Effort: "high"},
		"\ufeff/effort low":       {Effort: "low"},
		"\u3000/model\u3000haiku": {Model: "haiku"},
		"/model two words":        {Model: "two words"},
		"/model \n":               {},
		"/model":                  {},
		"use /model haiku":        {},
	} {
		if got, ok := Controls(text); got != want || ok != (want != api.Controls{}) {
			t.Errorf("Controls(%q) = %+v, %t", text, got, ok)
		}
	}
}

func FuzzPastesCarryTheTextAndNeverFold(f *testing.F) {
	f.Add("see a.png\nand b.JPEG\" x[I", 36)
	f.Add(strings.Repeat("长🙂\n", 900), 11)
	f.Add("a\n\n\nb", 8)
	f.Fuzz(func(t *testing.T, text string, rows int) {
		text, rows = Prepare(text, false), 1+(rows&0xff)
		var joined strings.Builder
		for keys := (Box{Rows: rows, NewLine: "\n"}).Pastes(text); keys != ""; {
			outside, rest, _ := strings.Cut(keys, "\x1b[200~")
			var piece string
			piece, keys, _ = strings.Cut(rest, "\x1b[201~")
			if strings.Trim(outside, "\n") != "" {
				t.Fatalf("%q is typed as keys", outside)
			}
			if len(utf16.Encode([]rune(piece))) > pieceUnits || strings.Count(piece, "\n") > max(0, min(2, rows-10)) {
				t.Fatalf("Claude would fold %q", piece)
			}
			for line := range strings.SplitSeq(piece, "\n") {
				if endsBadly().MatchString(line) {
					t.Fatalf("Claude would not insert %q as it is", piece)
				}
			}
			joined.WriteString(outside + piece)
		}
		if joined.String() != text {
			t.Fatalf("got %q, want %q", joined.String(), text)
		}
	})
}
