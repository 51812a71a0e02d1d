package text_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/app/uitest"
)

func joined(line []text.Span) (all string) {
	for _, span := range line {
		all += span.Text
	}
	return all
}

func TestNoWidthLosesTextOverflowsOrLeavesLinesHalfEmpty(t *testing.T) {
	uitest.New(t)
	spans := []text.Span{
		text.Body.Of("We renamed "), text.Code.Of("snake_case_name"), text.Body.Of("，因为这个函数在“解析配置”时会被调用两次。"),
		text.Strong.Of("请注意："), text.Body.Of(strings.Repeat("x", 90) + " and that is all."),
	}
	unspaced := strings.NewReplacer(" ", "")
	for width := float32(200); width < 700; width++ {
		var all string
		lines := text.Wrap(width, spans...)
		for i, line := range lines {
			var drawn float32
			for _, span := range line {
				drawn += fyne.MeasureText(span.Text, cmp.Or(span.Size, theme.Body), fyne.TextStyle{Bold: span.Bold, Monospace: span.Mono}).Width
			}
			if drawn > width+2 || (i < len(lines)-1 && text.Width(line...) < width/3) {
				t.Fatalf("at %v, %q is %v wide", width, joined(line), drawn)
			}
			if strings.ContainsRune("，。：”", []rune(joined(line))[0]) {
				t.Fatalf("at %v, a line starts with closing punctuation: %q", width, joined(line))
			}
			all += joined(line)
		}
		if unspaced.Replace(all) != unspaced.Replace(joined(spans)) {
			t.Fatalf("at %v the text became %q", width, all)
		}
	}
}

func TestLineBreaksStayAndHiddenCharactersShow(t *testing.T) {
	uitest.New(t)
	var got []string
	for _, line := range text.Wrap(600, text.Code.Of("a\r\n\n\tb\x1b[2K\rc\u202ed\n")) {
		got = append(got, joined(line))
	}
	if want := []string{"a", "", "\t" + `b\u001b[2K\u000dc\u202ed`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShortenFitsOneLine(t *testing.T) {
	uitest.New(t)
	line := text.Shorten(100, text.Body.Of("第一行\n"+strings.Repeat("很长", 5000)))
	if got := joined(line); !strings.HasPrefix(got, "第一行 很") || !strings.HasSuffix(got, "…") || text.Width(line...) > 100 {
		t.Errorf("got %q", got)
	}
}

func TestOnlyWebAndMailLinksOpen(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com": true, "HTTP://example.com": true, "mailto:a@example.com": true,
		"file:///tmp/notes": false, "main.go": false, "vscode://open": false,
	} {
		if text.Opens(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestUnderscoresInCodeAreDrawn(t *testing.T) {
	for _, size := range []float32{theme.Small, theme.Code} {
		user := uitest.New(t)
		user.Open(ui.Line(text.Style{Size: size, Mono: true}.Of("____")))
		picture, darkest := user.Window.Canvas().Capture(), uint32(0xffff)
		for y := range 40 {
			red, _, _, _ := picture.At(10, y).RGBA()
			darkest = min(darkest, red)
		}
		if darkest > 0xc800 {
			t.Errorf("at size %v the darkest point is %x", size, darkest)
		}
	}
}
