package api

import (
	"crypto/rand"
	"strings"
)

// Request is something Claude asks the user. Its id is never used for another request.
type Request struct {
	ID   string      `json:"id"`
	Kind RequestKind `json:"kind"`
	// Title is one line in Claude's words: the tool's name, the question, the dialog's heading.
	// It is empty for a screen that could not be read.
	Title string `json:"title"`
	// Detail is the whole command, diff, plan or dialog text.
	Detail string `json:"detail,omitempty"`
	// Agent names the subagent that asks; it is empty for the lead.
	Agent string `json:"agent,omitempty"`
	// RaisedBy is the id of the message whose command opened this screen, if one did.
	RaisedBy string `json:"raised_by,omitempty"`
	// Reason is why Claude asks, in its own words, if it says.
	Reason string `json:"reason,omitempty"`
	// Careful means that one tap or one stray key must not allow it.
	Careful bool `json:"careful,omitempty"`
	// OneTap has the ids of the options that may be offered away from the request's card, as in a notification.
	// Any but Deny may be offered only beside the whole Title and Detail.
	OneTap []string `json:"one_tap,omitempty"`
	// Confirm has the ids of the options that the user must confirm after choosing them.
	Confirm []string `json:"confirm,omitempty"`
	// Tool is the kind of tool that a PermissionRequest is for.
	Tool ToolKind `json:"tool,omitempty"`
	// Mode is the permission mode that a plan's approval brings, unless the answer names another.
	Mode Mode `json:"mode,omitempty"`
	// Options is empty when the request can only be answered in the terminal.
	// For a question it repeats the options of Questions[0]. A form with Questions has just Decline, in place of answering them.
	Options   []Option   `json:"options"`
	Questions []Question `json:"questions,omitempty"`
}

// PlanModes lists the modes to offer for carrying out an approved plan.
var PlanModes = []Mode{ModeDefault, ModeAcceptEdits, ModeAuto}

// RequestKind says what is being asked.
type RequestKind string

// The kinds of request.
const (
	PermissionRequest RequestKind = "permission"
	TrustRequest      RequestKind = "trust"
	ResumeRequest     RequestKind = "resume"
	PlanRequest       RequestKind = "plan"
	QuestionRequest   RequestKind = "question"
	DialogRequest     RequestKind = "dialog"
	// FormRequest comes from the MCP server that Title names. Detail is its message, and Questions are the fields to fill in.
	FormRequest RequestKind = "form"
)

// Option is one possible answer.
type Option struct {
	ID string `json:"id"`
	// Label is Claude's wording for numbered options. For the fixed ids below the
	// engine leaves it empty and a client fills it in its own language.
	Label string `json:"label"`
	// Detail is an option's description, or the rule that AllowSession adds.
	Detail string `json:"detail,omitempty"`
}

// The fixed option ids. Questions and dialogs number theirs from "1".
const (
	Allow        = "allow"
	AllowSession = "allow-session"
	Deny         = "deny"
	Trust        = "trust"
	Reject       = "reject"
	AlwaysTrust  = "always-trust"
	AlwaysReject = "always-reject"
	Summary      = "summary"
	Full         = "full"
	Approve      = "approve"
	Revise       = "revise"
	Accept       = "accept"
	Decline      = "decline"
	Yes          = "yes"
	No           = "no"
)

// Question is one of the questions that Claude asks together.
type Question struct {
	Text     string   `json:"text"`
	Multiple bool     `json:"multiple"`
	Options  []Option `json:"options"`
	Takes    Words    `json:"takes,omitempty"`
	// Optional lets the Choice be empty, in which case Default applies, if there is one.
	Optional bool   `json:"optional,omitempty"`
	Default  string `json:"default,omitempty"`
}

// Words says what a question takes as a Choice's Text.
type Words string

// The kinds of words.
const (
	AnyWords Words = ""
	NoWords  Words = "none"
	Number   Words = "number"
	Integer  Words = "integer"
)

// Answer settles the request that it names.
type Answer struct {
	Request string `json:"request"`
	// Choices has one element, or one for each of the request's Questions.
	Choices []Choice `json:"choices"`
	// Mode is the permission mode after an approved plan; the request's Mode if empty.
	Mode Mode `json:"mode,omitempty"`
}

// Choice is the answer to one request or question.
type Choice struct {
	// Options holds one option id; a question takes none with Text, or several if it allows that.
	Options []string `json:"options"`
	// Text is a free answer to a question, the reason for Deny, or the changes for Revise.
	Text string `json:"text,omitempty"`
}

// AnswerWith returns the answer that picks one option.
func AnswerWith(request, option string) Answer {
	return Answer{Request: request, Choices: []Choice{{Options: []string{option}}}}
}

// Is reports whether the answer picks just this option.
func (a Answer) Is(option string) bool {
	return len(a.Choices) == 1 && len(a.Choices[0].Options) == 1 && a.Choices[0].Options[0] == option
}

// NewRequestID returns an id that no other request has had.
func NewRequestID() string { return "q" + strings.ToLower(rand.Text()[:6]) }
