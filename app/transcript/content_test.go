package transcript

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/engine/api"
	"kaiwu/engine/claude/tools"
)

func tool(name, input, result string) api.Entry {
	call := tools.Call(name, name, []byte(input))
	tools.Finish(&call, result, false)
	return api.Entry{ID: name + input, Kind: api.ToolEntry, Text: "summary", Tool: call}
}

func TestTextIsSelectedAcrossWrappedLinesAndPlainTextKeepsItsSource(t *testing.T) {
	sentence := strings.TrimSpace(strings.Repeat("many words 和中文 ", 20))
	source := "**Start** " + sentence + "\n\n- one\n- two\n\n```\n\tindented\n```"
	user, view := open(t, reply(source))
	selectAll := func() string {
		view.scroller.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(700, 590)}, Dragged: fyne.NewDelta(690, 570)})
		view.scroller.DragEnd()
		return text.Selected()
	}
	if got, want := selectAll(), "Start "+sentence+"\n• one\n• two\n\tindented"; got != want {
		t.Errorf("selected %q, want %q", got, want)
	}
	left, width := theme.Column(800)
	user.ClickAt(fyne.NewPos(left+width-text.CopySize/2, theme.Margin))
	if user.See("**Start**"); text.Selected() != "" {
		t.Error("a click kept the selection")
	}
	if got := selectAll(); got != source {
		t.Errorf("selected %q", got)
	}
}

func TestLocalImagesAreShownAndEachAbsenceIsNamed(t *testing.T) {
	var picture bytes.Buffer
	dir := t.TempDir()
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2000, 100))); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, fstest.MapFS{"图 1.png": {Data: picture.Bytes()}, "cut.png": {Data: picture.Bytes()[:60]}}); err != nil {
		t.Fatal(err)
	}
	user, view := open(t)
	view.ShowSession(api.Session{Dir: dir})
	view.Apply(api.LogChange{Entries: []api.Entry{
		reply("before ![](图%201.png) after ![](data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes()) + ")"),
		reply("![the chart](gone.png) ![](cut.png) ![far](https://example.com/a.png) ![share](//server/a.png)"),
	}})
	user.SeeNo("Loading")
	user.See("before\nafter", "This image is missing\nthe chart  gone.png", "cannot be read as an image\ncut.png", "far share (//server/a.png)")
	if sizes := user.Images(); !slices.Equal(sizes, []fyne.Size{{Width: 640, Height: 32}, {Width: 640, Height: 32}}) {
		t.Errorf("images of %v", sizes)
	}
}

func TestChangesToTheToDoListShowAsOneChecklist(t *testing.T) {
	user, view := open(t, tool("TaskCreate", `{"subject":"Write it"}`, "Task #1 created successfully: Write it"))
	view.Apply(api.LogChange{From: 1, Entries: []api.Entry{
		tool("TaskCreate", `{"subject":"测试"}`, "Task #2 created successfully: 测试"),
		tool("TaskUpdate", `{"taskId":"1","status":"completed"}`, "Updated"),
	}})
	if want := "\nTo-do list   1 of 2 done\nWrite it\n测试"; user.Text() != want {
		t.Errorf("shown as %q", user.Text())
	}
	view.Apply(api.LogChange{Entries: []api.Entry{tool("TodoWrite", `{"todos":[{"content":"Only this","status":"in_progress"}]}`, "")}})
	user.See("0 of 1 done\nOnly this")
}

func TestAnEditShowsTheStartOfItsDiffWithoutAClick(t *testing.T) {
	user, _ := open(t,
		tool("Edit", `{"old_string":"a\nkept\nb","new_string":"A\nkept\nB"}`, ""),
		tool("Write", `{"content":"`+strings.Repeat(`line\n`, 11)+`last"}`, ""))
	user.See("+2  −2", "- a\n+ A\n  kept\n- b\n+ B", "+12")
	user.SeeNo("last")
	user.Click("Show all")
	user.See("+ last")
}

func TestARoutedCardHasAReceiptForEachRecipient(t *testing.T) {
	user, _ := open(t, api.Entry{ID: "1", Kind: api.RoutedEntry, Text: "**as typed**", Route: &api.Route{To: api.Broadcast, Name: "crew", Legs: []api.Leg{
		{Name: "alpha", State: api.LegReceived}, {Name: "beta", State: api.LegSent},
		{Name: "gamma", State: api.LegFailed, Problem: api.RecipientGone.With(api.Args{Name: "gamma"})},
	}}})
	user.See("To: Broadcast: crew\n**as typed**\nalpha  received\nbeta  sent\ngamma  failed\ngamma has ended")
}

func TestAToolCallOpensTheAgentThatItMade(t *testing.T) {
	user, view := open(t, tool("Agent", `{}`, ""))
	var opened api.Agent
	view.OnAgent = func(agent api.Agent) { opened = agent }
	view.ShowSession(api.Session{Agents: []api.Agent{{ID: "a1", Name: "Explore", ToolCall: "Agent"}}})
	if user.Click("Open Explore ›"); opened.ID != "a1" {
		t.Errorf("opened %v", opened)
	}
}

func TestFindWalksBackThroughMatchesAndUnfoldsWhatHidesOne(t *testing.T) {
	entries := replies(3000)
	entries[5] = tool("Bash", `{"command":"make"}`, "no NEEDLE针 here")
	entries[1500] = reply("first needle针\n\n" + strings.Repeat("filler\n\n", 60) + "second Needle针")
	user, view := open(t, entries...)
	view.Find()
	user.Type("needle针")
	for nth, line := range slices.Backward([]string{"no NEEDLE针 here", "first needle针", "second Needle针"}) {
		if user.See(fmt.Sprint(nth+1, " of 3"), line); user.Tinted(theme.FoundNow) != 1 {
			t.Errorf("%q is not marked", line)
		}
		user.Press(fyne.KeyReturn)
	}
	view.Apply(api.LogChange{From: 3000, Entries: []api.Entry{reply("a new needle针")}})
	user.See("3 of 4", "second Needle针")
	user.Type("x")
	user.See("No matches")
	user.Press(fyne.KeyEscape)
	user.SeeNo("No matches")
}

func TestARowGoesByTheKindOfItsToolAndNotByItsName(t *testing.T) {
	call := api.Tool{Name: "NewTool", Input: `{"new_field":1}`, Done: true, Kind: api.EditTool, Label: "Patch", Before: "old", After: "new"}
	user, _ := open(t, api.Entry{ID: "1", Kind: api.ToolEntry, Tool: call})
	user.See("Patch", "- old\n+ new")
}
