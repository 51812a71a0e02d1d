//go:build !windows

package pane

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
)

// bench is a pane whose terminals are small programs that name their tab, and end with the first line that they read.
type bench struct {
	*uitest.User
	t            *testing.T
	pane         *Pane
	conversation fyne.CanvasObject
	session      api.Session
	online       bool
	hasKeyboard  bool
	states       map[string]State
	layout       Layout
	refuses      atomic.Bool
}

func open(t *testing.T) *bench {
	b := &bench{User: uitest.New(t), t: t, online: true, states: map[string]State{}, conversation: ui.Line(text.Body.Of("the conversation"))}
	b.session = api.Session{ID: "s", State: api.Idle, PID: 1, Can: api.Capabilities{Attach: true}}
	b.pane = New(b.Screen, b, b, b.conversation)
	b.pane.OnInput = func() {}
	b.pane.OnUncover = func() { b.hasKeyboard = false; b.show() }
	b.pane.OnChanged = func(byUser bool) {
		b.hasKeyboard = byUser && b.pane.IsOpen()
		if b.show(); b.hasKeyboard {
			b.pane.Focus()
		}
	}
	b.Open(b.pane.Container)
	b.show()
	b.pane.Toggle()
	return b
}

func (b *bench) show() {
	b.pane.ShowSession(b.session, b.online, b.hasKeyboard)
	b.Screen.Relayout()
}

func (b *bench) AttachCommand(_ context.Context, session string, tab Tab) (api.AttachCommand, error) {
	if b.refuses.Load() {
		return api.AttachCommand{}, api.NoTerminal.With(api.Args{Name: session})
	}
	return api.AttachCommand{Argv: []string{"sh", "-c", `printf "\033[?25h\033[Hthis is $0"; read line`, string(tab)}}, nil
}

func (b *bench) OpenTerminal(string)                 {}
func (b *bench) Pane(session string) State           { return b.states[session] }
func (b *bench) SetPane(session string, state State) { b.states[session] = state }
func (b *bench) PaneLayout() Layout                  { return b.layout }
func (b *bench) SetPaneLayout(layout Layout)         { b.layout = layout }

func (b *bench) expectAttached(tab Tab) {
	b.t.Helper()
	b.Await("the terminal of "+string(tab), func() bool { return !b.pane.Ended() && strings.Contains(b.pane.view.Text(), "this is "+string(tab)) })
}

func (b *bench) drag(dx, dy float32) {
	b.pane.split.divider.Dragged(&fyne.DragEvent{Dragged: fyne.NewDelta(dx, dy)})
	b.pane.split.divider.DragEnd()
	b.Screen.Relayout()
}

func (b *bench) expectConversation(width, height float32) {
	b.t.Helper()
	if got := b.conversation.Size(); max(got.Width-width, width-got.Width, got.Height-height, height-got.Height) > 1 {
		b.t.Fatalf("the conversation has %v, want %vx%v", got, width, height)
	}
}

func (b *bench) move(to string) {
	b.Click("Move the pane")
	b.Click(to)
}

func TestThePaneIsMovedAndDraggedWithinUsableSizes(t *testing.T) {
	b := open(t)
	b.expectConversation(800, 270)
	b.drag(0, 30)
	b.expectConversation(800, 300)
	b.drag(0, -1000)
	b.expectConversation(800, leastConversation.Height)
	b.drag(0, 250)
	b.expectConversation(800, 600-leastTerminal.Height)

	b.move("Terminal beside the conversation")
	b.drag(40, 0)
	b.expectConversation(400, 600)
	if b.drag(400, 0); b.pane.IsOpen() {
		t.Fatal("a pane that was dragged to nothing is open")
	}
	b.expectConversation(800, 600)
	b.pane.Toggle()
	b.expectConversation(400, 600)
	b.Window.Resize(fyne.NewSize(500, 600)) // too narrow for both
	b.expectConversation(500, 600-leastTerminal.Height)

	b.move("Terminal fills the view")
	b.SeeNo("the conversation")
	b.session.Attention.Level = api.NeedsYou
	b.show()
	b.Click("Needs you")
	if b.See("the conversation"); b.layout.Side != Filling {
		t.Errorf("the choice has become %q", b.layout.Side)
	}
}

func TestADamagedLayoutStillGivesAUsablePane(t *testing.T) {
	b := open(t)
	b.layout = Layout{Side: "sideways", Height: -3}
	b.show()
	b.expectConversation(800, 600-leastTerminal.Height)
}

func TestOnlyTheTabOnShowIsAttached(t *testing.T) {
	b := open(t)
	b.expectAttached(Claude)
	b.Click("Shell")
	b.expectAttached(Shell)
	if b.pane.Toggle(); strings.TrimSpace(b.pane.view.Text()) != "" {
		t.Error("a closed pane is attached")
	}
	b.pane.Toggle()
	b.expectAttached(Shell)
	b.pane.SwitchTab()
	b.expectAttached(Claude)
}

func TestAnEndedTerminalSaysWhyAndKeepsTheKeyboard(t *testing.T) {
	b := open(t)
	end := func() {
		t.Helper()
		b.expectAttached(Claude)
		b.Wait(time.Second) // after a pause, keys are for the new terminal
		b.pane.view.KeyDown(&fyne.KeyEvent{Name: fyne.KeyReturn})
		b.Press(fyne.KeyReturn)
		if b.See("goes nowhere"); b.Window.Canvas().Focused() != b.pane.view {
			t.Fatal("the keyboard has left the pane")
		}
	}
	end()
	b.session.State = api.Busy
	if b.show(); !b.pane.Ended() {
		t.Fatal("a turn attached the pane that the user had left")
	}
	b.Click("Attach again")

	end()
	b.session.PID++
	b.show()

	end()
	b.online = false
	b.show()
	b.online = true
	b.show()

	end()
	b.session.State, b.session.PID = api.Stopped, 0
	b.show()
	b.See("Claude is not running")

	t.Log("what is typed for Claude never reaches the shell, even if the session comes back without a terminal")
	b.refuses.Store(true)
	b.session = api.Session{ID: "s", State: api.Idle, Runtime: api.SDK}
	b.show()
	if b.See("has no terminal"); b.pane.state().Tab != Claude {
		t.Error("the tab has changed")
	}
}
