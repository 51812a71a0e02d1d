package api

import (
	"cmp"
	"slices"
	"strings"
)

// Controls are a session's model, effort and permission mode. An empty field is not chosen.
type Controls struct {
	Model  string `json:"model,omitempty"`
	Effort Effort `json:"effort,omitempty"`
	Mode   Mode   `json:"mode,omitempty"`
}

// Check refuses an effort or mode that Claude does not have.
func (c Controls) Check() error {
	if err := OneOf(UnknownEffort, c.Effort, Efforts); err != nil {
		return err
	}
	return OneOf(UnknownMode, c.Mode, Modes)
}

// Values lists the controls that are set, as in "opus, high".
func (c Controls) Values() string {
	return strings.Join(strings.Fields(c.Model+" "+string(c.Effort)+" "+string(c.Mode)), ", ")
}

// Or returns c with its empty fields taken from other.
func (c Controls) Or(other Controls) Controls {
	return Controls{cmp.Or(c.Model, other.Model), cmp.Or(c.Effort, other.Effort), cmp.Or(c.Mode, other.Mode)}
}

// Without returns c with the fields emptied that other sets.
func (c Controls) Without(other Controls) Controls {
	if other.Model != "" {
		c.Model = ""
	}
	if other.Effort != "" {
		c.Effort = ""
	}
	if other.Mode != "" {
		c.Mode = ""
	}
	return c
}

// Effort is how hard the model thinks.
type Effort string

// Efforts lists the levels, lowest first.
var Efforts = []Effort{"low", "medium", "high", "xhigh", "max"}

// Mode is one of Claude's permission modes.
type Mode string

// The permission modes.
const (
	ModePlan        Mode = "plan"
	ModeDontAsk     Mode = "dontAsk"
	ModeDefault     Mode = "default"
	ModeAcceptEdits Mode = "acceptEdits"
	ModeAuto        Mode = "auto"
	ModeBypass      Mode = "bypassPermissions"
)

// Modes lists the permission modes, strictest first.
var Modes = []Mode{ModePlan, ModeDontAsk, ModeDefault, ModeAcceptEdits, ModeAuto, ModeBypass}

// LooserThan reports whether m allows more than other. Every mode is looser than an unknown one.
func (m Mode) LooserThan(other Mode) bool {
	return slices.Index(Modes, m) > slices.Index(Modes, other)
}

// OneOf returns a Problem that lists the choices unless value is empty or among them.
func OneOf[T ~string](code Code, value T, choices []T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return code.With(Args{Value: string(value), Choices: strings.Join(names, ", ")})
}
