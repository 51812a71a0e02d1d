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
	// Options is empty when the request can only be answered in the terminal.
	// For a question it repeats the options of Questions[0].
	Options   []Option   `json:"options"`
	Questions []Question `json:"questions,omitempty"`
}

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
)

// Question is one of the questions that Claude asks together.
type Question struct {
	Text     string   `json:"text"`
	Multiple bool     `json:"multiple"`
	Options  []Option `json:"options"`
}

// Answer settles the request that it names.
type Answer struct {
	Request string `json:"request"`
	// Choices has one element, or one for each of the request's Questions.
	Choices []Choice `json:"choices"`
	// Mode is the permission mode after an approved plan; ModeDefault if empty.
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
