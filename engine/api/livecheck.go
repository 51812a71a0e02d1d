package api

import "slices"

// LiveCheck does the main job with the caller's Claude Code and a scripted model, in a scratch home. It takes some seconds.
var LiveCheck = Method[Caller, LiveReport]("doctor.live")

// LiveReport says what held in a live check.
type LiveReport struct {
	Kaiwu  string `json:"kaiwu"`
	System string `json:"system"`
	// Claude is the path of the Claude Code that ran.
	Claude        string `json:"claude"`
	ClaudeVersion string `json:"claude_version"`
	// Notes say what was left out, and why.
	Notes  []Problem `json:"notes"`
	Trials []Trial   `json:"trials"`
}

// Held reports whether every trial came to its end.
func (r LiveReport) Held() bool {
	return !slices.ContainsFunc(r.Trials, func(trial Trial) bool { return trial.Failure != nil })
}

// Trial is the main job done once: on one terminal host, or on the sdk runtime.
type Trial struct {
	// Name is that of the host or the runtime.
	Name string `json:"name"`
	// Held has the steps that held. A step that is in neither field does not apply, or came after the failure.
	Held    []Step       `json:"held"`
	Failure *StepFailure `json:"failure,omitempty"`
}

// StepFailure is why a trial ended early.
type StepFailure struct {
	Step    Step    `json:"step"`
	Problem Problem `json:"problem"`
	// Session is how the session stood then, and Screen what its terminal showed.
	Session Session `json:"session"`
	Screen  string  `json:"screen,omitempty"`
}

// Step is one part of the main job.
type Step string

// The steps of a trial.
const (
	StartStep     Step = "start"
	SendStep      Step = "send"
	DraftStep     Step = "draft"
	RequestStep   Step = "request"
	ControlsStep  Step = "controls"
	InterruptStep Step = "interrupt"
	RestartStep   Step = "restart"
	StopStep      Step = "stop"
)

// Steps lists the steps in the order in which they are taken.
var Steps = []Step{StartStep, SendStep, DraftStep, RequestStep, ControlsStep, InterruptStep, RestartStep, StopStep}
