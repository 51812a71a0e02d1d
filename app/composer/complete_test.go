package composer

import (
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

func TestWhatCountsAsAWordToComplete(t *testing.T) {
	for before, want := range map[string]string{
		"/co": "/co", "/compact now": "", "see /etc": "", "@": "@", "read @src/m": "@src/m", "看看@主": "@主",
		"me@example.com": "", "@done ": "", "一\u3000@x": "@x", "(@a": "@a",
	} {
		if got := wordToComplete(before); got != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}

func TestCommandsCompleteAndAWholeOneIsSent(t *testing.T) {
	user, _, record := open(t)
	user.Type("/cl")
	user.See("/clear", "Start a new conversation", "/db:close", "关闭数据库")
	user.SeeNo("/compact")
	user.Press(fyne.KeyDown)
	user.Press(fyne.KeyReturn)
	if expectField(t, user, "/db:close "); len(record.sent) > 0 {
		t.Fatalf("sent %v", record.sent)
	}

	user.Field().SetValue("")
	user.Type("/clear")
	user.Press(fyne.KeyReturn)
	expectSent(t, record, api.Lead, "/clear", "")
}

func TestFilesCompleteInTheMiddleOfTheTextAndLateAnswersAreDropped(t *testing.T) {
	user, _, record := open(t)
	user.Type("读 , please")
	for range ", please" {
		user.Press(fyne.KeyLeft)
	}
	user.Type("@d")
	late := record.foundFiles
	user.Type("o")
	record.foundFiles([]string{"docs/", "docs/my notes.md"})
	late([]string{"dead.go"})
	user.SeeNo("dead.go")
	user.Press(fyne.KeyTab)
	if expectField(t, user, "读 @docs/, please"); record.query != "docs/" {
		t.Fatalf("the list did not go on inside the folder, but asked for %q", record.query)
	}
	record.foundFiles([]string{"docs/my notes.md"})
	user.Click("my notes.md")
	expectField(t, user, `读 @"docs/my notes.md" , please`)
}

func TestEscapeClosesTheListAndEnterThenSendsWhatWasTyped(t *testing.T) {
	user, _, record := open(t)
	user.Type("/c")
	user.Press(fyne.KeyEscape)
	user.SeeNo("/compact")
	user.Press(fyne.KeyReturn)
	expectSent(t, record, api.Lead, "/c", "")
}

func TestUpRecallsPromptsButNeverReplacesTyping(t *testing.T) {
	user, composer, _ := open(t)
	composer.Earlier = func() []string { return []string{"/clear", "again", "again", "第一条"} }
	for _, step := range []struct {
		key  fyne.KeyName
		want string
	}{{fyne.KeyUp, "/clear"}, {fyne.KeyUp, "again"}, {fyne.KeyUp, "第一条"}, {fyne.KeyUp, "第一条"}, {fyne.KeyDown, "again"}} {
		user.Press(step.key)
		expectField(t, user, step.want)
	}
	user.Type(" and more")
	user.Press(fyne.KeyUp)
	user.Press(fyne.KeyDown)
	expectField(t, user, "again and more")
}

func TestByChoiceOnlyCtrlEnterSends(t *testing.T) {
	user, composer, record := open(t)
	composer.Configure(api.Preferences{Settings: []api.Setting{{Key: api.KeySendKey, Value: api.SendWithCtrlEnter}}})
	user.Type("one")
	user.Press(fyne.KeyReturn)
	user.Type("two")
	expectField(t, user, "one\ntwo")
	user.Use(ui.Keys{Key: fyne.KeyReturn})
	expectSent(t, record, api.Lead, "one\ntwo", "")
}
