package keymap

// Action is something that a key makes Claude do. Its value is what a user is told to bind, or to leave free.
type Action string

// The actions of the input box that can be bound.
const (
	Submit Action = "chat:submit"
	// QueueSubmit submits too. With its default keys it confirms no dialog, unlike Enter.
	QueueSubmit Action = "chat:queueSubmit"
	Interrupt   Action = "chat:cancel"
	NextMode    Action = "chat:cycleMode"
	OpenPicker  Action = "chat:modelPicker"
	NewLine     Action = "chat:newline"
	// Recall takes Claude's queue back into the box.
	Recall Action = "history:previous"
)

// The editing keys, which cannot be bound, and work unless they are bound to something else.
const (
	// KillBack and KillForward remove up to one row, or a line break.
	KillBack    Action = "ctrl+u"
	KillForward Action = "ctrl+k"
	// LineStart, LineEnd and Forward work in vim's NORMAL mode as they do elsewhere. Forward passes line breaks.
	LineStart Action = "ctrl+a"
	LineEnd   Action = "ctrl+e"
	Forward   Action = "ctrl+f"
	Left      Action = "left"
	End       Action = "end"
	// Erase removes the character before the caret, also in NORMAL mode, where Backspace only moves.
	Erase     Action = "ctrl+shift+h"
	Backspace Action = "backspace"
	// LeaveInsert ends vim's INSERT mode, in which Claude 2.1.358 ignores Interrupt on whatever key it is.
	LeaveInsert Action = "escape"
)

// The actions of dialogs and of the model picker.
const (
	Next        Action = "select:next"
	Previous    Action = "select:previous"
	Accept      Action = "select:accept"
	Dismiss     Action = "select:cancel"
	LessEffort  Action = "modelPicker:decreaseEffort"
	MoreEffort  Action = "modelPicker:increaseEffort"
	SessionOnly Action = "modelPicker:thisSessionOnly"
)

// place is where a key is pressed, as the contexts of bindings that apply there.
type place struct {
	always, sometimes []string
	// takesText means that a plain character would be typed, or would answer a survey above the box.
	takesText bool
}

var (
	// Among the contexts around the box are the cards that ask about a blocked command or a held message.
	aroundBox = []string{"PermissionPrompt", "HeldMessage", "Task", "Scroll", "DiffPanel", "VoiceCall"}
	inBox     = place{always: []string{"Global", "Chat"}, sometimes: aroundBox, takesText: true}
	inText    = place{always: inBox.always, sometimes: append([]string{"Autocomplete"}, aroundBox...), takesText: true}
	inDialog  = place{always: []string{"Global", "Select"}, sometimes: []string{"Confirmation", "ModelPicker", "PermissionPrompt"}}
	inPicker  = place{always: []string{"Global", "Select", "ModelPicker"}}
)

// way says how an action is reached.
type way struct {
	place place
	// builtIn are keys that do it for as long as no binding takes them. Claude's editor ignores an added Shift.
	builtIn []string
	// twin is another action that its key may have: the same one in another context, or one that gives way to it.
	twin Action
}

var ways = map[Action]way{
	Submit:      {place: inBox},
	QueueSubmit: {place: inBox},
	Interrupt:   {place: inBox},
	NextMode:    {place: inBox},
	OpenPicker:  {place: inBox},
	NewLine:     {place: inText, builtIn: []string{"ctrl+j", "shift+enter"}},
	Recall:      {place: inBox, builtIn: []string{"up"}},

	KillBack:    {place: inText, builtIn: []string{"ctrl+u", "ctrl+shift+u", "cmd+backspace"}},
	KillForward: {place: inText, builtIn: []string{"ctrl+k", "ctrl+shift+k", "cmd+delete"}},
	LineStart:   {place: inText, builtIn: []string{"ctrl+a", "ctrl+shift+a"}},
	LineEnd:     {place: inText, builtIn: []string{"ctrl+e", "ctrl+shift+e"}},
	Forward:     {place: inText, builtIn: []string{"ctrl+f", "ctrl+shift+f"}},
	Left:        {place: inText, builtIn: []string{"left", "shift+left"}},
	End:         {place: inText, builtIn: []string{"end", "shift+end"}},
	Erase:       {place: inText, builtIn: []string{"ctrl+shift+h", "ctrl+cmd+h"}},
	Backspace:   {place: inText, builtIn: []string{"backspace", "shift+backspace"}},
	LeaveInsert: {place: inBox, builtIn: []string{"escape"}, twin: Interrupt},

	Next:        {place: inDialog, twin: "confirm:next"},
	Previous:    {place: inDialog, twin: "confirm:previous"},
	Accept:      {place: inDialog, twin: "confirm:yes"},
	Dismiss:     {place: inDialog, twin: "confirm:no"},
	LessEffort:  {place: inPicker},
	MoreEffort:  {place: inPicker},
	SessionOnly: {place: inPicker},
}

const safeSubmit = "ctrl+x enter"

// defaults are those of Claude's own bindings that Kaiwu uses or must keep clear of, the preferred key first.
var defaults = []binding{
	bind("Chat", "enter", Submit),
	bind("Chat", safeSubmit, QueueSubmit),
	bind("Chat", "escape", Interrupt),
	bind("Chat", "shift+tab", NextMode),
	bind("Chat", "meta+p", OpenPicker),
	bind("Chat", "ctrl+j", NewLine),
	bind("Chat", "up", Recall),
	bind("Chat", "ctrl+x ctrl+k", "chat:killAgents"),
	bind("Task", "ctrl+b", "task:background"),
	bind("HeldMessage", "ctrl+x a", "heldMessage:alwaysDeliver"),
	bind("PermissionPrompt", "ctrl+x y", "permissionPrompt:allowBlocked"),
	bind("PermissionPrompt", "ctrl+x o", "permissionPrompt:allowBlockedOnce"),
	bind("PermissionPrompt", "ctrl+x d", "permissionPrompt:denyBlocked"),
	bind("PermissionPrompt", "ctrl+x r", "permissionPrompt:reportUnwanted"),
	bind("PermissionPrompt", "ctrl+x ctrl+r", "permissionPrompt:reportUnwanted"),
	bind("Confirmation", "enter", "confirm:yes"),
	bind("Confirmation", "escape", "confirm:no"),
	bind("Confirmation", "shift+tab", "confirm:cycleMode"),
	bind("Select", "down", Next),
	bind("Select", "ctrl+n", Next),
	bind("Select", "j", Next),
	bind("Select", "up", Previous),
	bind("Select", "ctrl+p", Previous),
	bind("Select", "k", Previous),
	bind("Select", "enter", Accept),
	bind("Select", "escape", Dismiss),
	bind("ModelPicker", "left", LessEffort),
	bind("ModelPicker", "right", MoreEffort),
	bind("ModelPicker", "s", SessionOnly),
}
