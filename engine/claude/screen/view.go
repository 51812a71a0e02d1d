// Package screen reads Claude Code's terminal: whether it is safe to type, and which dialog is up.
// It goes by layout rather than wording, and never calls a box empty without proof.
package screen

import (
	"slices"
	"strings"

	"kaiwu/engine/api"
)

// View is what one frame shows. A screen that is not understood has no Box.
type View struct {
	// Box is the lead's input box, if the caret is in it.
	Box    *Box    `json:"box,omitempty"`
	Dialog *Dialog `json:"dialog,omitempty"`
	// Covered means that a dialog, picker or overlay is up or pending, even if a live Box is drawn too.
	Covered bool `json:"covered,omitempty"`
	// Queued means that Claude shows messages in its own queue.
	Queued bool `json:"queued,omitempty"`
	// Mode is the footer's marker, or empty if there is none to read.
	Mode      api.Mode `json:"mode,omitempty"`
	VimInsert bool     `json:"vim_insert,omitempty"`
	// Effort is empty unless Claude's hint or header shows it.
	Effort api.Effort `json:"effort,omitempty"`
}

// Box is Claude's input box.
type Box struct {
	Content Content `json:"content"`
	// Text is the visible draft, without ghost text or argument hint, and with a leading "!" in shell mode.
	// The screen does not tell a soft wrap from a line break after a full row, and spaces at the end of
	// a row show only before the caret: compare it without white space.
	Text  string `json:"text,omitempty"`
	Shell bool   `json:"shell,omitempty"`
	// Unclear is what a Blank box shows behind the caret on a screen that may have lost its dimness:
	// either ghost text, or a draft with the caret at its start.
	Unclear string `json:"unclear,omitempty"`
	// Partial means that some of the draft is, or may be, scrolled away or folded into a chip.
	Partial bool `json:"partial,omitempty"`
	// Clipped means that the screen ends inside the box. More rows may follow, and the caret may be in one of them.
	Clipped bool `json:"clipped,omitempty"`
	// Chip means that Text holds a chip such as [Pasted text #1] or [Image #1].
	Chip bool `json:"chip,omitempty"`
	// CursorRow and CursorCol are the caret's cell, counted from where the first visible row's text starts.
	CursorRow int `json:"row,omitempty"`
	CursorCol int `json:"col,omitempty"`
}

// Content says how much is known to be in a Box.
type Content string

// The contents of a box.
const (
	// Empty is proved, by ghost text or by a hint that shows only when there is no draft.
	Empty Content = "empty"
	// Blank looks empty, but may hold something behind the caret: spaces, or the text in Box.Unclear.
	Blank Content = "blank"
	// Draft is anything else.
	Draft Content = "draft"
)

// Dialog is a question or picker that has, or is about to take, the keys.
type Dialog struct {
	Kind  DialogKind `json:"kind"`
	Title string     `json:"title,omitempty"`
	// Text is what stands between the title and the options.
	Text string `json:"text,omitempty"`
	// Reason is why a permission dialog asks, if it says.
	Reason string `json:"reason,omitempty"`
	// Options is empty if they cannot be read.
	Options []Option `json:"options,omitempty"`
	// Focus is the index of the option that Enter would choose, or -1.
	Focus int `json:"focus"`
	// Hints is the line of keys at the foot.
	Hints string `json:"hints,omitempty"`
	// Effort is the level shown in the model picker or on the slider.
	Effort api.Effort `json:"effort,omitempty"`
	// SessionOnly means that a key applies the choice without saving it as the user's default.
	SessionOnly bool `json:"session_only,omitempty"`
	// Checklist means that options are ticked one by one rather than chosen.
	Checklist bool `json:"checklist,omitempty"`
	// Scrolls means that the list has more options than are shown.
	Scrolls bool `json:"scrolls,omitempty"`
}

// Option is one row of a Dialog's list, without its number.
type Option struct {
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
	// Current marks the value in force, or a ticked row of a checklist.
	Current bool `json:"current,omitempty"`
}

// DialogKind says what a Dialog asks.
type DialogKind string

// The kinds of dialog.
const (
	Trust DialogKind = "trust"
	// Resume asks whether to resume a large session from a summary.
	Resume       DialogKind = "resume"
	Permission   DialogKind = "permission"
	Question     DialogKind = "question"
	Plan         DialogKind = "plan"
	ModelPicker  DialogKind = "model"
	EffortPicker DialogKind = "effort"
	// Confirm asks whether to go ahead with a change of model or effort.
	Confirm DialogKind = "confirm"
	Other   DialogKind = "other"
)

// TrustYes returns the index of the option that trusts the folder, or -1.
func (d *Dialog) TrustYes() int { return d.optionOf(Trust, "yes") }

// TrustNo returns the index of the option that refuses the folder, or -1.
func (d *Dialog) TrustNo() int { return d.optionOf(Trust, "no") }

// ResumeSummary returns the index of the option that resumes from a summary, or -1.
func (d *Dialog) ResumeSummary() int { return d.optionOf(Resume, "summary") }

// ResumeFull returns the index of the option that resumes the full session, or -1.
func (d *Dialog) ResumeFull() int { return d.optionOf(Resume, "full") }

// ConfirmYes returns the index of the option that goes ahead with a change of model or effort, or -1.
func (d *Dialog) ConfirmYes() int { return d.optionOf(Confirm, "yes") }

func (d *Dialog) optionOf(kind DialogKind, word string) int {
	if d.Kind != kind {
		return -1
	}
	return d.onlyOption(word)
}

// onlyOption returns the one option whose label has word in it. With two such, choosing would be a guess.
func (d *Dialog) onlyOption(word string) int {
	has := func(option Option) bool { return hasWord(option.Label, word) }
	index := slices.IndexFunc(d.Options, has)
	if slices.ContainsFunc(d.Options[index+1:], has) {
		return -1
	}
	return index
}

func hasWord(text, word string) bool {
	return slices.Contains(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' }), word)
}
