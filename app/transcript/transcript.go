// Package transcript is the view of a conversation.
package transcript

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// View shows one conversation and follows its end until the user scrolls up.
type View struct {
	*fyne.Container
	// OnAgent opens the agent that a tool call made.
	OnAgent func(api.Agent)
	// OnRewind puts the files back as they were before a prompt.
	OnRewind     func(api.Entry)
	OnFindClosed func()
	// OnComment goes to the line of a review comment, and OnFindings to where findings become comments.
	OnComment  func(api.Comment)
	OnFindings func()
	// OnMoved is told of each scroll. OnLatest reports whether it has dealt with the button that goes to the end.
	OnMoved  func()
	OnLatest func() bool

	screen          *ui.Screen
	scroller        *text.Scroller
	highlighter     *markdown.Highlighter
	photos          *markdown.Photos
	finder          *finder
	entries         []api.Entry
	unfolded, plain map[string]bool      // by entry id
	agents          map[string]api.Agent // by the id of their tool call
	rewindable      bool
	sought          sought
	// These come after the last entry.
	activity string
	findings []api.Finding
}

// New returns a view of an empty conversation.
func New(screen *ui.Screen) *View {
	v := &View{screen: screen, unfolded: map[string]bool{}, plain: map[string]bool{}}
	v.scroller = text.NewScroller(v.row)
	v.scroller.Follows = true
	v.highlighter = &markdown.Highlighter{Do: screen.Do, OnReady: func() { v.changedFrom(0) }}
	v.photos = &markdown.Photos{Say: screen.Say, Do: screen.Do, OnReady: v.highlighter.OnReady}
	v.finder = newFinder(v)
	v.scroller.Marks = v.marks

	latest := ui.NewButton(ui.Plain, screen.Say("latest"), v.goToLatest).With(icons.Latest).Compact()
	latest.Hide()
	v.scroller.OnMoved = func() {
		if ui.ShowIf(!v.scroller.AtEnd(), latest); v.OnMoved != nil {
			v.OnMoved()
		}
	}
	v.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		button := latest.MinSize()
		var bar float32
		if v.finder.Visible() {
			bar = ui.HeightFor(v.finder.Container, size.Width)
		}
		place(v.finder.Container, text.Rect{W: size.Width, H: bar})
		place(v.scroller, text.Rect{Y: bar, W: size.Width, H: size.Height - bar})
		place(latest, text.Rect{X: (size.Width - button.Width) / 2, Y: size.Height - button.Height - theme.Gap, W: button.Width, H: button.Height})
		return size.Height
	}, v.finder.Container, v.scroller, latest)
	return v
}

// Empty reports whether there is nothing to show.
func (v *View) Empty() bool { return len(v.entries) == 0 }

// Clear makes room for another conversation.
func (v *View) Clear() {
	v.entries, v.activity, v.findings, v.sought = nil, "", nil, sought{}
	clear(v.unfolded)
	clear(v.plain)
	v.photos.Forget()
	v.CloseFind()
	v.changedFrom(0)
	v.ShowLatest()
}

// Apply shows a change to the conversation.
func (v *View) Apply(change api.LogChange) {
	v.entries = change.Apply(v.entries)
	if from := change.From; from > 0 && changesTodos(&v.entries[from-1]) { // it may no longer be the last of its kind
		change.From--
	}
	v.changedFrom(change.From)
	v.finder.search()
}

// ShowSession takes what the rows need to know of their session.
func (v *View) ShowSession(session api.Session) {
	agents := map[string]api.Agent{}
	for _, agent := range session.Agents {
		if agent.ToolCall != "" {
			agents[agent.ToolCall] = agent
		}
	}
	rewindable := session.Can.Rewind && v.OnRewind != nil
	same := maps.EqualFunc(agents, v.agents, func(a, b api.Agent) bool { return a.ID == b.ID && a.Name == b.Name })
	if !same || rewindable != v.rewindable || session.Dir != v.photos.Dir {
		v.agents, v.rewindable, v.photos.Dir = agents, rewindable, session.Dir
		v.changedFrom(0)
	}
}

// SetFindings lists what a review found below the last row.
func (v *View) SetFindings(findings []api.Finding) {
	if !slices.Equal(findings, v.findings) {
		v.findings = findings
		v.changedFrom(0)
	}
}

// Prompts returns what the user has written in the conversation, newest first.
func (v *View) Prompts() (prompts []string) {
	for _, entry := range slices.Backward(v.entries) {
		if entry.Kind == api.UserEntry || entry.Kind == api.RoutedEntry {
			prompts = append(prompts, entry.Text)
		}
	}
	return prompts
}

// Key turns the page for Page Up and Page Down, and reports whether it used the key.
func (v *View) Key(key fyne.KeyName) bool { return v.scroller.TurnPage(key) }

func (v *View) document(source string) markdown.Document {
	return markdown.Document{Source: source, Highlighter: v.highlighter, Photos: v.photos}
}

// SetActivity says below the last row what Claude is doing; "" says nothing.
func (v *View) SetActivity(activity string) {
	if activity != v.activity {
		v.activity = activity
		v.changedFrom(len(v.entries))
	}
}

// ShowLatest goes to the end and follows it again.
func (v *View) ShowLatest() { v.scroller.ScrollToEnd() }

// changedFrom counts one row more than there are entries, for the activity.
func (v *View) changedFrom(row int) { v.scroller.SetRows(len(v.entries)+1, row) }

func (v *View) toggle(state map[string]bool, row int) {
	id := v.entries[row].ID
	state[id] = !state[id]
	v.scroller.Stay()
	v.changedFrom(row)
}
