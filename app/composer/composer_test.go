package composer

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
)

// asked records what the composer asks for.
type asked struct {
	sent       []api.Message
	finish     func(error)
	set        []api.SetControls
	reported   error
	query      string
	foundFiles func([]string)
	drafts     map[string]string
	attached   map[string][]string
	released   []string
}

func (a *asked) Send(message api.Message, done func(error)) {
	a.sent, a.finish = append(a.sent, message), done
}
func (a *asked) Set(controls api.SetControls, _ func(error)) { a.set = append(a.set, controls) }
func (a *asked) Interrupt(string)                            {}
func (a *asked) Commands(_ string, found func([]api.Command)) {
	found([]api.Command{{Name: "clear", BuiltIn: true}, {Name: "compact", BuiltIn: true}, {Name: "db:close", Description: "关闭数据库"}})
}
func (a *asked) Files(query api.FileQuery, found func([]string)) {
	a.query, a.foundFiles = query.Text, found
}
func (a *asked) PasteImage(saved func(string))           { saved("/pasted.png") }
func (a *asked) Release(files []string)                  { a.released = append(a.released, files...) }
func (a *asked) Attached(view string) []string           { return a.attached[view] }
func (a *asked) SetAttached(view string, files []string) { a.attached[view] = files }
func (a *asked) Report(err error)                        { a.reported = err }
func (a *asked) Draft(session string) string             { return a.drafts[session] }
func (a *asked) SetDraft(session, draft string)          { a.drafts[session] = draft }

var first, second = api.Session{ID: "first", State: api.Idle, Mode: api.ModeDefault}, api.Session{ID: "second", State: api.Idle}

func open(t *testing.T) (*uitest.User, *Composer, *asked) {
	user, record := uitest.New(t), &asked{drafts: map[string]string{}, attached: map[string][]string{}}
	composer := New(user.Screen, record, record)
	composer.Open(first, api.Agent{})
	user.Open(ui.Column(0, composer.Container))
	composer.Focus()
	return user, composer, record
}

func expectField(t *testing.T, user *uitest.User, want string) {
	t.Helper()
	if got := user.Field().Value(); got != want {
		t.Fatalf("the field holds %.80q, want %.80q", got, want)
	}
}

func TestEnterSendsAndShiftEnterBreaksTheLine(t *testing.T) {
	user, composer, record := open(t)
	user.Type("  ")
	user.Press(fyne.KeyReturn)
	oneLine := composer.Size().Height
	user.Type("one")
	user.Press(desktop.KeyShiftLeft, fyne.KeyReturn)
	user.Type("二")
	if len(record.sent) > 0 || composer.Size().Height <= oneLine {
		t.Fatalf("sent %v; the height went from %v to %v", record.sent, oneLine, composer.Size().Height)
	}
	user.Press(fyne.KeyReturn)
	if len(record.sent) != 1 || record.sent[0].Text != "  one\n二" || record.sent[0].Session != "first" {
		t.Fatalf("sent %v", record.sent)
	}
	expectField(t, user, "")
}

func TestEnterSendsAfterAKeyThatTypedNothing(t *testing.T) {
	user, _, record := open(t)
	user.Type("你好")
	user.Press(fyne.KeyQ) // as with Alt held
	user.Press(fyne.KeyReturn)
	expectSent(t, record, api.Lead, "你好", "")
}

func TestAFailedSendGivesTheTextBackToItsSession(t *testing.T) {
	user, composer, record := open(t)
	user.Type("precious")
	user.Press(fyne.KeyReturn)
	user.Type("typed since")
	record.finish(api.DiskFull.Err())
	expectField(t, user, "precious\ntyped since")
	if !api.DiskFull.Is(record.reported) {
		t.Errorf("reported %v", record.reported)
	}

	user.Press(fyne.KeyReturn)
	composer.Open(second, api.Agent{})
	user.Type("for the second")
	record.finish(api.EngineGone.Err())
	expectField(t, user, "for the second")
	composer.Open(first, api.Agent{})
	expectField(t, user, "precious\ntyped since")
	composer.Open(second, api.Agent{})
	expectField(t, user, "for the second")
}

func TestAVeryLongPasteIsFoldedAndSentWhole(t *testing.T) {
	user, _, record := open(t)
	long := strings.Repeat("长x", 10_000)
	user.App.Clipboard().SetContent(long)
	user.Type("see ")
	user.Field().TypedShortcut(&fyne.ShortcutPaste{Clipboard: user.App.Clipboard()})
	user.Type(" please")
	user.See("see [Long text #1, 20000 characters] please")
	user.Click("Send")
	if record.sent[0].Text != "see "+long+" please" {
		t.Errorf("sent %.60q", record.sent[0].Text)
	}
}

func TestHalfAMarkerIsNeverSent(t *testing.T) {
	user, _, record := open(t)
	long := strings.Repeat("x", 2000)
	user.App.Clipboard().SetContent(long)
	paste := func() { user.Field().TypedShortcut(&fyne.ShortcutPaste{Clipboard: user.App.Clipboard()}) }
	user.Type("see ")
	paste()
	user.Field().TypedKey(&fyne.KeyEvent{Name: fyne.KeyBackspace})
	paste()
	user.Field().TypedKey(&fyne.KeyEvent{Name: fyne.KeyLeft})
	user.Type("y")
	user.Click("Send")
	if record.sent[0].Text != "see "+long {
		t.Errorf("sent %.60q", record.sent[0].Text)
	}
}

func TestControlsShowOnlyWhatTheEngineVerified(t *testing.T) {
	user, _, record := open(t)
	user.Click("Ask first")
	user.Click("Plan only")
	if len(record.set) != 1 || record.set[0].Controls != (api.Controls{Mode: api.ModePlan}) {
		t.Fatalf("set %v", record.set)
	}
	user.See("Ask first")

	user.Click("Steer")
	user.Click("Queue: wait until the turn ends")
	user.Type("later")
	user.Press(fyne.KeyReturn)
	if record.sent[0].Delivery != api.AfterTurn {
		t.Errorf("sent %v", record.sent)
	}
}

func TestEnterStillSendsAfterAShortcutWithShiftOpenedADialog(t *testing.T) {
	user, _, record := open(t)
	keys := ui.Keys{Key: fyne.KeyN, Shift: true}
	user.Screen.Bind(keys, func() { user.Screen.Ask(ui.Question{Title: "A dialog"}) })
	user.Type("hello")
	user.Field().KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftRight})
	user.Use(keys)
	user.Press(fyne.KeyEscape)
	user.Press(fyne.KeyReturn)
	expectSent(t, record, api.Lead, "hello", "")
}
