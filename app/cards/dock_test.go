package cards

import (
	"fmt"
	"slices"
	"testing"

	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/engine/attention"
)

// bench is a dock in a window, and a record of what it has asked for.
type bench struct {
	*uitest.User
	t     *testing.T
	dock  *Dock
	asked []string
	draft api.Draft
	// refusal is the engine's answer to everything.
	refusal error
}

func open(t *testing.T, session api.Session) *bench {
	b := &bench{User: uitest.New(t), t: t}
	b.dock = NewDock(b.Screen, b)
	b.Open(ui.Column(0, b.dock.Container))
	b.show(session)
	b.Wait(settleTime)
	return b
}

func (b *bench) show(session api.Session) {
	session.ID = "s"
	b.dock.ShowSession(attention.Annotated(session))
	b.Screen.Relayout()
}

func (b *bench) note(format string, args ...any) {
	b.asked = append(b.asked, fmt.Sprintf(format, args...))
}

func (b *bench) expect(want ...string) {
	b.t.Helper()
	if !slices.Equal(b.asked, want) {
		b.t.Fatalf("asked for %q, want %q", b.asked, want)
	}
	b.asked = nil
}

func (b *bench) option(id string) string { return b.Screen.Words.Text("option." + id) }

func (b *bench) Answer(answer api.AnswerRequest, done func(error)) {
	b.note("answer %s %s %v%s", answer.Session, answer.Request, answer.Choices, answer.Mode)
	done(b.refusal)
}

func (b *bench) EditQueue(edit api.QueueEdit, done func(error)) {
	b.note("%s %s %q %d", edit.Action, edit.Message, edit.Text, edit.Position)
	done(b.refusal)
}

func (b *bench) ClearDraft(shown api.ShownDraft, done func(error)) {
	b.note("clear %s", shown.Draft.Text)
	done(b.refusal)
}

func (b *bench) ReadDraft(_ string, read func(api.Draft)) { read(b.draft) }
func (b *bench) RestoreDraft(session string)              { b.note("restore %s", session) }
func (b *bench) DropDraft(session string)                 { b.note("drop %s", session) }
func (b *bench) ShowTerminal(session string)              { b.note("pane %s", session) }
func (b *bench) Interrupt(session string)                 { b.note("interrupt %s", session) }
func (b *bench) GoOn(session string)                      { b.note("go on %s", session) }
func (b *bench) Resume(session string)                    { b.note("resume %s", session) }
func (b *bench) NewConversation(session string)           { b.note("new conversation %s", session) }
func (b *bench) Restart(session string)                   { b.note("restart %s", session) }
func (b *bench) OpenTerminal(session string)              { b.note("terminal %s", session) }
func (b *bench) Report(error)                             {}

func TestAFailedSessionShowsItsLastScreenAndResumes(t *testing.T) {
	b := open(t, api.Session{State: api.Failed, Problem: &api.Problem{Code: "newer.code", Args: api.Args{Detail: "status 3"}}, LastScreen: "panic: boom\n\n"})
	b.See("status 3", "panic: boom")
	b.Click("Resume")
	b.expect("resume s")
}

func TestAChangeThatNeedsARestartOffersOne(t *testing.T) {
	b := open(t, api.Session{State: api.Idle, RestartFor: api.Controls{Model: "opus"}})
	b.See("restarts: opus")
	b.Click("Restart")
	b.expect("restart s")
}

func TestARunningSessionShowsItsProblem(t *testing.T) {
	open(t, api.Session{State: api.Starting, Problem: api.RelayTooNew.Err()}).See("A newer version of Kaiwu")
}

func TestATerminalOutOfReachOffersARestartThatAsksFirst(t *testing.T) {
	b := open(t, api.Session{State: api.Idle, Problem: api.LinkLost.Err()})
	b.Click("Restart…")
	b.See("not yet sent is lost")
	b.expect()
	b.Click("Restart")
	b.expect("restart s")
}
