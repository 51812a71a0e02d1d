package stream

import (
	"encoding/json"
	"slices"
	"strings"

	"kaiwu/engine/api"
)

// Control is a request to Claude, whose answer is a Reply.
type Control[Reply any] struct{ request request }

type request struct {
	Subtype         string       `json:"subtype"`
	SpareBackground bool         `json:"perTaskStopAffordance,omitempty"`
	Message         string       `json:"message_uuid,omitempty"`
	Model           string       `json:"model,omitempty"`
	Mode            api.Mode     `json:"mode,omitempty"`
	Settings        flagSettings `json:"settings,omitzero"`
	RewindTo        string       `json:"user_message_id,omitempty"`
	DryRun          bool         `json:"dry_run,omitempty"`
}

type flagSettings struct {
	Effort api.Effort `json:"effortLevel"`
}

// Line is the line that makes the request. An Answered event with this id follows.
func (c Control[Reply]) Line(id string) []byte {
	request, _ := json.Marshal(c.request)
	return lineOf(`{"type":"control_request","request_id":`, quote(id), `,"request":`, request, `}`)
}

// Read returns the Reply in an Answered event. A field that is missing or has changed its type is left empty.
func (Control[Reply]) Read(answer Event) (reply Reply) {
	_ = json.Unmarshal(answer.Reply, &reply)
	return reply
}

// Initialize is the handshake. Without SpareBackground, an interrupt would end background subagents too.
func Initialize() Control[Welcome] {
	return Control[Welcome]{request{Subtype: "initialize", SpareBackground: true}}
}

// Welcome is what Claude says of itself.
type Welcome struct {
	Mode     api.Mode  `json:"current_permission_mode"`
	Commands []command `json:"commands"`
	Models   []model   `json:"models"`
}

type command struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
}

type model struct {
	Alias    string `json:"value"`
	ID       string `json:"resolvedModel"`
	Adaptive bool   `json:"supportsAdaptiveThinking"`
}

func (m model) is(name string) bool {
	plain := func(name string) string { return strings.TrimSuffix(name, "[1m]") }
	return plain(name) == plain(m.Alias) || plain(name) == plain(m.ID)
}

// CommandNames returns the slash commands and their aliases, each as "/name".
func (w Welcome) CommandNames() []string { return commandNames(w.Commands) }

func commandNames(commands []command) []string {
	var names []string
	for _, command := range commands {
		for _, name := range append(command.Aliases, command.Name) {
			names = append(names, "/"+name)
		}
	}
	return names
}

// Offers reports whether Claude lists a model with this alias or id.
func (w Welcome) Offers(name string) bool {
	return slices.ContainsFunc(w.Models, func(m model) bool { return m.is(name) })
}

// IgnoresThinkingLimit reports whether the model is known to decide for itself how much it thinks.
func (w Welcome) IgnoresThinkingLimit(name string) bool {
	return slices.ContainsFunc(w.Models, func(m model) bool { return m.is(name) && m.Adaptive })
}

// Interrupt aborts the turn. Queued messages then run.
func Interrupt() Control[api.None] { return Control[api.None]{request{Subtype: "interrupt"}} }

// TakeBack removes a message from Claude's queue.
func TakeBack(message string) Control[TakenBack] {
	return Control[TakenBack]{request{Subtype: "cancel_async_message", Message: message}}
}

// TakenBack is not Done if the message had begun to run.
type TakenBack struct {
	Done bool `json:"cancelled"`
}

// SetMode changes the permission mode, also during a turn.
func SetMode(mode api.Mode) Control[api.None] {
	return Control[api.None]{request{Subtype: "set_permission_mode", Mode: mode}}
}

// SetModel changes the model for this session. Claude takes any name.
func SetModel(model string) Control[api.None] {
	return Control[api.None]{request{Subtype: "set_model", Model: model}}
}

// SetEffort changes the effort for this session. It succeeds even if nothing changes, so check with GetSettings.
func SetEffort(effort api.Effort) Control[api.None] {
	return Control[api.None]{request{Subtype: "apply_flag_settings", Settings: flagSettings{effort}}}
}

// GetSettings asks what the next request to the model will use.
func GetSettings() Control[Settings] { return Control[Settings]{request{Subtype: "get_settings"}} }

// Settings has the model and the effort.
type Settings struct {
	Applied   api.Controls `json:"applied"`
	Effective struct {
		Permissions struct {
			DefaultMode api.Mode `json:"defaultMode"`
		} `json:"permissions"`
	} `json:"effective"`
}

// DefaultMode returns the mode that the settings start Claude in, or "" if that is not certain.
// Claude may refuse the loosest modes, whatever the settings say.
func (s Settings) DefaultMode() api.Mode {
	if mode := s.Effective.Permissions.DefaultMode; slices.Contains(api.Modes, mode) && !mode.LooserThan(api.ModeAcceptEdits) {
		return mode
	}
	return ""
}

// Rewind puts the files that Claude's tools changed back as they were before a message.
func Rewind(message string, dryRun bool) Control[Rewound] {
	return Control[Rewound]{request{Subtype: "rewind_files", RewindTo: message, DryRun: dryRun}}
}

// Rewound lists the changes only after a dry run.
type Rewound struct {
	Possible   bool     `json:"canRewind"`
	Error      string   `json:"error"`
	Files      []string `json:"filesChanged"`
	Insertions int      `json:"insertions"`
	Deletions  int      `json:"deletions"`
}
