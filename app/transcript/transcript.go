// Package transcript is the view of a conversation.
package transcript

import (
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
	screen      *ui.Screen
	scroller    *text.Scroller
	highlighter *markdown.Highlighter
	entries     []api.Entry
	unfolded    map[string]bool // by entry id
	activity    string
}

// New returns a view of an empty conversation.
func New(screen *ui.Screen) *View {
	v := &View{screen: screen, unfolded: map[string]bool{}}
	v.scroller = text.NewScroller(v.row)
	v.scroller.Follows = true
	v.highlighter = &markdown.Highlighter{Do: screen.Do, OnReady: func() { v.changedFrom(0) }}

	latest := ui.NewButton(ui.Plain, screen.Say("latest"), v.scroller.ScrollToEnd).With(icons.Latest).Compact()
	latest.Hide()
	v.scroller.OnMoved = func() { ui.ShowIf(!v.scroller.AtEnd(), latest) }
	v.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		button := latest.MinSize()
		place(v.scroller, text.Rect{W: size.Width, H: size.Height})
		place(latest, text.Rect{X: (size.Width - button.Width) / 2, Y: size.Height - button.Height - theme.Gap, W: button.Width, H: button.Height})
		return size.Height
	}, v.scroller, latest)
	return v
}

// Empty reports whether there is nothing to show.
func (v *View) Empty() bool { return len(v.entries) == 0 }

// Clear makes room for another conversation.
func (v *View) Clear() {
	v.entries, v.activity = nil, ""
	clear(v.unfolded)
	v.changedFrom(0)
	v.ShowLatest()
}

// Apply shows a change to the conversation.
func (v *View) Apply(change api.LogChange) {
	v.entries = change.Apply(v.entries)
	v.changedFrom(change.From)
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

func (v *View) toggle(row int) {
	id := v.entries[row].ID
	v.unfolded[id] = !v.unfolded[id]
	v.scroller.Stay()
	v.changedFrom(row)
}
