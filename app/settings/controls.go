package settings

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
)

// Switch is on or off.
type Switch struct {
	ui.Pressable
	On bool
}

// MinSize implements fyne.CanvasObject.
func (*Switch) MinSize() fyne.Size { return fyne.NewSize(42, 26) }

func (s *Switch) draw(sheet *text.Sheet, size fyne.Size) {
	const ring, inset = 3, 6
	sheet.Height = s.MinSize().Height
	track := text.Box{Rect: text.Rect{X: ring, Y: ring, W: size.Width - 2*ring, H: sheet.Height - 2*ring}, Fill: theme.Faint}
	knob := text.Box{Rect: text.Rect{X: inset, Y: inset, W: sheet.Height - 2*inset, H: sheet.Height - 2*inset}, Fill: theme.Raised}
	if s.On {
		track.Fill, knob.X = theme.Accent, size.Width-inset-knob.W
	}
	for _, box := range []text.Box{s.Frame(size, theme.None, theme.Hover, theme.None), track, knob} {
		box.Radius = box.H / 2
		sheet.Box(box)
	}
}

// SwitchRow is a row with a switch that belongs to its caller. flipped is told of each click.
func (f *Form) SwitchRow(id string, flipped func(*Switch)) (*Row, *Switch) {
	s := &Switch{}
	s.Label, s.OnTapped = f.Text(id), func() { flipped(s) }
	s.Extend(s, s.draw)
	return f.row(id, s), s
}

// toggle is the row of a setting that is true or false.
func (f *Form) toggle(id, key string) *Row {
	var row *Row
	row, control := f.SwitchRow(id, func(s *Switch) { f.Link.Set(key, strconv.FormatBool(!s.On), row.report) })
	f.Follow(func() { control.On = f.value(key) == "true" })
	return row
}

// option is one value in a menu.
type option struct {
	value, label string
	unavailable  bool
}

// options names each value by the message id_values.VALUE.
func (f *Form) options(id string, values ...string) []option {
	options := make([]option, len(values))
	for i, value := range values {
		options[i] = option{value: value, label: f.Text(id + "_values." + value)}
	}
	return options
}

// menu is a button that shows the current one of some options, and offers the others.
func (f *Form) menu(options func() []option, current func() string, choose func(string)) *ui.Button {
	button := ui.NewMenuButton(f.Screen, "", func() (items []*fyne.MenuItem) {
		for _, o := range options() {
			items = append(items, &fyne.MenuItem{Label: o.label, Checked: o.value == current(), Disabled: o.unavailable, Action: func() { choose(o.value) }})
		}
		return items
	})
	button.Emphasis, button.Small, button.Widest = ui.Plain, false, fieldWidth
	f.Follow(func() {
		button.Label = current() // one that was written into the file is shown as it stands
		for _, o := range options() {
			if strings.EqualFold(o.value, current()) {
				button.Label = o.label
			}
		}
	})
	return button
}

// choiceOf is the row of a setting that is one of some options.
func (f *Form) choiceOf(id, key string, options func() []option, below ...fyne.CanvasObject) *Row {
	var row *Row
	row = f.row(id, f.menu(options, func() string { return f.value(key) }, func(value string) { f.Link.Set(key, value, row.report) }), below...)
	return row
}

// choice is choiceOf with all the values that the engine allows.
func (f *Form) choice(id, key string) *Row {
	return f.choiceOf(id, key, func() []option { return f.options(id, f.Link.Preferences.Setting(key).Choices...) })
}

// field is the row of a setting that is typed.
func (f *Form) field(id, key string) *Row {
	entry := ui.NewEntry(f.Screen, f.Text(id+"_hint"))
	return f.bind(f.row(id, entry), entry, key, nil)
}

// bind saves an entry at Enter and when the focus leaves it. Text that check or the engine refuses stays, above the reason.
func (f *Form) bind(row *Row, entry *ui.Entry, key string, check func(string) error) *Row {
	var shown string // the setting's value when the entry last agreed with it
	save := func() {
		typed := entry.Value()
		if typed == shown {
			row.report(nil)
			return
		}
		if check != nil && check(typed) != nil {
			row.report(check(typed))
			return
		}
		f.Link.Set(key, typed, func(err error) {
			if row.report(err); err == nil {
				shown = typed
			}
		})
	}
	if !entry.MultiLine {
		entry.OnEnter = save
	}
	entry.OnFocus = func(focused bool) {
		if !focused {
			save()
		}
	}
	last := ""
	f.Follow(func() {
		now := f.value(key)
		if now != last && entry.Value() == shown { // never over what the user is writing
			entry.SetValue(now)
			shown = now
		}
		last = now
	})
	return row
}
