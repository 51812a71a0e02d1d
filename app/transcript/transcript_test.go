package transcript

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
)

func open(t testing.TB, entries ...api.Entry) (*uitest.User, *View) {
	user := uitest.New(t)
	view := New(user.Screen)
	user.Open(view.Container)
	view.Apply(api.LogChange{Entries: entries})
	return user, view
}

func reply(markdown string) api.Entry {
	return api.Entry{ID: markdown, Kind: api.AssistantEntry, Text: markdown}
}

func replies(count int) []api.Entry {
	entries := make([]api.Entry, count)
	for i := range entries {
		entries[i] = reply(fmt.Sprintf("Reply %d.\n\n%s", i, strings.Repeat("- some **words** and `code` 和中文\n", i%5)))
	}
	return entries
}

func scroll(user *uitest.User, down float32) {
	test.Scroll(user.Window.Canvas(), fyne.NewPos(400, 100), 0, -down)
}

func TestMarkdownKeepsItsText(t *testing.T) {
	for source, want := range map[string]string{
		"snake_case_name and a[0]":              "snake_case_name and a[0]",
		"Vec<String> is one":                    "Vec<String> is one",
		`\*not\* &amp; &#x4e2d; \&amp;`:         "*not* & 中 &amp;",
		"`a \\* &amp; b`":                       `a \* &amp; b`,
		"see https://example.com/a_b now":       "see https://example.com/a_b now",
		"<div>\nblock\n</div>":                  "<div>\nblock\n</div>",
		"[notes](docs/a.md)":                    "notes (docs/a.md)",
		"3. three\n4. four\n   - inner":         "3.\nthree\n4.\nfour\n•\ninner",
		"| a | b |\n|---|--:|\n| 中文 | x |":      "a\nb\n中文\nx",
		"- [x] done\n- [ ] ~~open~~":            "done\nopen",
		"**unclosed `and\n```go\nif a < b {":    "**unclosed `and\nif a < b {",
		"![a chart](https://example.com/c.png)": "a chart",
	} {
		if user, _ := open(t, reply(source)); user.Text() != "\n"+want {
			t.Errorf("%q is shown as %q, want %q", source, user.Text(), want)
		}
	}
}

func TestPromptsAreNotMarkdownAndLongOnesFold(t *testing.T) {
	user, _ := open(t, api.Entry{ID: "1", Kind: api.UserEntry, Text: "**as typed**\n" + strings.Repeat("line\n", 15) + "the end"})
	user.See("**as typed**")
	user.SeeNo("the end")
	user.Click("Show all")
	user.See("the end")
}

func TestCodeIsColouredAndCopiedWhole(t *testing.T) {
	const code = "func main() {\n\tprintln(\"你好\")\n}"
	user, _ := open(t, reply("```go\n"+code+"\n```"))
	user.Await("a coloured keyword", func() bool {
		return slices.ContainsFunc(user.Texts(), func(run *canvas.Text) bool { return run.Text == "func" && run.Color == theme.Keyword.Value() })
	})
	user.See("func main() {\n    println(\"你好\")\n}")

	left, width := theme.Column(800)
	test.TapCanvas(user.Window.Canvas(), fyne.NewPos(left+width-gutter-text.CopySize, user.Find("func").Y))
	if got := user.App.Clipboard().Content(); got != code {
		t.Errorf("the block's button copied %q", got)
	}
	test.TapCanvas(user.Window.Canvas(), fyne.NewPos(left+width-1.5*text.CopySize, theme.Margin))
	if got := user.App.Clipboard().Content(); got != "```go\n"+code+"\n```" {
		t.Errorf("the message's button copied %q", got)
	}
}

func TestToolCallsUnfoldWithoutRawJSON(t *testing.T) {
	user, _ := open(t,
		tool("Edit", `{"old_string":"same\nold\nend","new_string":"same\nnew\nend"}`, "updated"),
		tool("Grep", `{"pattern":"a\"b","limit":3,"globs":["*.go"]}`, "\x1b[31mred\x1b[0m"),
		tool("Bash", `{"command":"cat big"}`, strings.Repeat("0123456789\n", 500_000)))
	user.SeeNo("updated")
	user.Click("Edit")
	user.See("  same\n- old\n+ new\n  end", "updated")
	user.Click("Grep")
	user.See("globs:\n  1. *.go\nlimit: 3\npattern: a\"b\nred")
	user.Click("Bash")
	user.See("cat big")
	scroll(user, 1e6)
	user.See("Only the start is shown")
}

func TestItFollowsTheStreamUntilTheUserScrollsUp(t *testing.T) {
	user, view := open(t, replies(10_000)...)
	user.See("Reply 9999.")
	if runs := len(user.Texts()); runs > 300 {
		t.Errorf("%d runs of text are drawn for one screen", runs)
	}
	stream := func(text string) {
		view.Apply(api.LogChange{From: 10_000, Entries: []api.Entry{{ID: "s", Kind: api.AssistantEntry, Text: text, Streaming: true}}})
	}
	stream(strings.Repeat("more\n", 50) + "so far")
	user.See("so far")

	scroll(user, -2000)
	before := user.Text()
	stream(strings.Repeat("more\n", 90) + "the end")
	if user.Text() != before {
		t.Error("the view moved while the user was reading")
	}
	user.Click("Latest")
	user.See("the end")
	user.SeeNo("Latest")
}

func TestTheScrollBarReachesBothEnds(t *testing.T) {
	user, view := open(t, replies(2000)...)
	drag := func(y float32) {
		view.scroller.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(796, y)}})
	}
	drag(0)
	user.See("Reply 0.")
	drag(600)
	user.See("Reply 1999.")
}

func TestAConversationThatShrinksIsStillShown(t *testing.T) {
	user, view := open(t, replies(200)...)
	scroll(user, -1000)
	view.Apply(api.LogChange{From: 2})
	user.See("Reply 0.", "Reply 1.")
}

func BenchmarkOpenTenThousandMessages(b *testing.B) {
	_, view := open(b)
	entries := replies(10_000)
	for b.Loop() {
		view.Clear()
		view.Apply(api.LogChange{Entries: entries})
	}
}

func BenchmarkScrollStep(b *testing.B) {
	_, view := open(b, replies(10_000)...)
	for steps := 0; b.Loop(); steps++ {
		if view.scroller.ScrollBy(-100); steps%5000 == 4999 { // before the top is reached
			view.ShowLatest()
		}
	}
}

func BenchmarkStreamedLine(b *testing.B) {
	_, view := open(b, replies(10_000)...)
	var sofar string
	for line := 0; b.Loop(); line++ {
		if line%200 == 0 {
			sofar = ""
		}
		sofar += fmt.Sprintf("- line %d has some **words** and `code` 和中文\n", line)
		view.Apply(api.LogChange{From: 10_000, Entries: []api.Entry{{ID: "s", Kind: api.AssistantEntry, Text: sofar, Streaming: true}}})
	}
}

func BenchmarkToolResultOfFiveMegabytes(b *testing.B) {
	_, view := open(b)
	call := tool("Bash", `{"command":"cat big"}`, strings.Repeat("0123456789 中文\n", 300_000))
	view.unfolded[call.ID] = true
	for b.Loop() {
		view.Apply(api.LogChange{Entries: []api.Entry{call}})
	}
}

func BenchmarkLineOfTwentyThousandCharacters(b *testing.B) {
	_, view := open(b)
	line := []api.Entry{reply(strings.Repeat("word 中文 ", 2500))}
	for b.Loop() {
		view.Apply(api.LogChange{Entries: line})
	}
}
