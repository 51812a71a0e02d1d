package history

import (
	"fmt"
	"strconv"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
)

const length = 1000

var long = api.Conversation{ID: "long", Dir: "/src/api", Title: "A long one", OpenIn: 42}

// archive holds one long conversation that another Claude has open.
type archive struct {
	Actions
	user  *uitest.User
	pages int
}

func (*archive) Report(error) {}
func (*archive) ListHistory(then func(api.History, error)) {
	then(api.History{Conversations: []api.Conversation{long}}, nil)
}

func (*archive) SearchHistory(search api.Search, each func(api.SearchResults, error)) func() {
	match := api.Match{Entry: "500", Snippet: search.Text, Marks: []api.Span{{End: len(search.Text)}}}
	each(api.SearchResults{Hits: []api.Hit{{Conversation: long, Matches: []api.Match{match}}}, Progress: api.IndexProgress{Done: 1, Total: 4}}, nil)
	return func() {}
}

func (a *archive) ReadHistory(request api.PageRequest, then func(api.Page, error)) {
	at, err := strconv.Atoi(request.At)
	if err != nil {
		at = length
	}
	from, to := max(at-request.Before, 0), min(at+request.After, length)
	page := api.Page{Conversation: long, Earlier: from > 0, Later: to < length}
	for i := from; i < to; i++ {
		page.Entries = append(page.Entries, api.Entry{ID: strconv.Itoa(i), Kind: api.UserEntry, Text: fmt.Sprintf("message %d.", i)})
	}
	a.user.Do(func() {
		a.pages++
		then(page, nil)
	})
}

func TestAConversationIsReadInPagesFromItsEndOrFromAMatch(t *testing.T) {
	user := uitest.New(t)
	engine := &archive{user: user}
	view := New(user.Screen, engine, func() {})
	view.Open()
	user.Open(view.Container)
	view.Focus()
	user.See("1 of 4", "Open in another Claude")
	user.Press(fyne.KeyDown)
	user.See("message 999.", "Another Claude has")
	if engine.pages != 1 || !view.reader.resume.Disabled {
		t.Fatalf("%d pages were read; Resume is off: %v", engine.pages, view.reader.resume.Disabled)
	}
	turnUntilAPageComes := func(key fyne.KeyName) {
		t.Helper()
		for turns := 0; !view.reader.loading; turns++ {
			if user.Press(key); turns > pageSize {
				t.Fatal("no page was asked for")
			}
		}
		before := user.Text()
		user.Await("the page", func() bool { return !view.reader.loading })
		if after := user.Text(); after != before {
			t.Fatalf("the view moved from\n%s\nto\n%s", before, after)
		}
	}
	turnUntilAPageComes(fyne.KeyPageUp)

	user.Type("500")
	user.Press(fyne.KeyReturn)
	user.See("message 500.")
	if user.Tinted(theme.FoundNow) != 1 {
		t.Error("the word is not marked")
	}
	turnUntilAPageComes(fyne.KeyPageDown)
	if prompts := view.reader.conversation.Prompts(); prompts[0] != "message 648." || len(prompts) != 648-450+1 {
		t.Errorf("%d messages are loaded, up to %q", len(prompts), prompts[0])
	}
	user.Click(user.Screen.Say("latest"))
	user.See("message 999.")
}
