package api

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// The methods for runs. Send reaches one, and Reply answers its requests, through the session that it belongs to.
var (
	StartRun = Method[NewRun, Agent]("run.start")
	StopRun  = Method[AgentRef, None]("run.stop")
	// ShareResult sends a run's result to the lead.
	ShareResult = Method[AgentRef, None]("run.share")
	// WatchAgentLog is WatchLog for a teammate, subagent or run.
	WatchAgentLog = Stream[AgentRef, LogChange]("watch.agent_log")
)

// Errors of recipients and runs.
const (
	UnknownAgent      Code = "error.unknown_agent"
	RecipientGone     Code = "error.recipient_gone"
	RecipientReadOnly Code = "error.recipient_read_only"
	NoTeammates       Code = "error.no_teammates"
	NotForwarded      Code = "error.not_relayed"
	MessageDiscarded  Code = "error.message_discarded"
	OnlyForLead       Code = "error.only_for_lead"
	UnknownRunKind    Code = "error.unknown_run_kind"
	TooManyRuns       Code = "error.too_many_runs"
	RunInRun          Code = "error.run_in_run"
	RunTooLoose       Code = "error.run_too_loose"
	NoResult          Code = "error.no_result"
)

// MaxRuns is how many runs a session can have at a time.
const MaxRuns = 8

// Broadcast is the recipient that stands for every teammate.
const Broadcast = "broadcast"

// Agent is a teammate, subagent or run of a session, active or recent.
type Agent struct {
	// ID is what AgentRef takes.
	ID   string    `json:"id"`
	Kind AgentKind `json:"kind"`
	Name string    `json:"name"`
	// Task is what it was started for.
	Task  string     `json:"task"`
	State AgentState `json:"state"`
	// Activity is one line about the last thing it did, at LastActive.
	Activity   string    `json:"activity"`
	LastActive time.Time `json:"last_active"`
	// ToolCall is the Tool.ID of the call that made it, if the lead did.
	ToolCall string `json:"tool_call,omitempty"`
	// Team is set for a teammate.
	Team string `json:"team,omitempty"`
	// Reachable means that Claude has a way to pass it a message.
	Reachable bool `json:"reachable"`
	// Recipient is the id to send to. It is empty while no message can be sent to the agent.
	Recipient string `json:"recipient,omitempty"`
	// Transcripts are its own, oldest first; a teammate begins another after /clear.
	Transcripts []string `json:"transcripts,omitempty"`
	Run         *Run     `json:"run,omitempty"`
	// Problem says why a run failed.
	Problem *Problem `json:"problem,omitempty"`
}

// FindAgent takes an agent's id or name. Of several with one name, it returns the one that can be reached, or else the latest.
func (s *Session) FindAgent(ref string) (Agent, error) {
	var found Agent
	for _, agent := range s.Agents {
		if agent.ID == ref || (agent.Name == ref && agent.Reachable) {
			return agent, nil
		}
		if agent.Name == ref && !agent.LastActive.Before(found.LastActive) {
			found = agent
		}
	}
	if found.ID == "" {
		return found, UnknownAgent.With(Args{Value: ref})
	}
	return found, nil
}

// ModeForRuns is the loosest mode that the session's runs may have.
func (s *Session) ModeForRuns() Mode { return cmp.Or(s.Mode, ModeDefault) }

// Line sums an entry up in one short line, as for Agent.Activity.
func (e Entry) Line() string {
	const longest = 120
	line, _, _ := strings.Cut(strings.TrimSpace(e.Tool.Name+" "+e.Text), "\n")
	runes := []rune(line)
	return string(runes[:min(len(runes), longest)])
}

// AgentKind says what an agent is. The first and last are also kinds of Recipient.
type AgentKind string

// The kinds of agent.
const (
	TeammateAgent AgentKind = "teammate"
	Subagent      AgentKind = "subagent"
	RunAgent      AgentKind = "run"
)

// AgentState is what an agent is doing.
type AgentState string

// The states of an agent.
const (
	AgentWorking AgentState = "working"
	AgentIdle    AgentState = "idle"
	AgentWaiting AgentState = "waiting" // it has a request open
	AgentDone    AgentState = "done"
	AgentStopped AgentState = "stopped"
	AgentFailed  AgentState = "failed"
)

// Active reports whether the agent has not ended.
func (s AgentState) Active() bool { return s == AgentWorking || s == AgentIdle || s == AgentWaiting }

// RunKind says what a run is for, and what it may do.
type RunKind string

// The kinds of run. Only a delegate can write, and only a delegate can be long-lived.
const (
	ReviewRun   RunKind = "review"
	PlanRun     RunKind = "plan"
	DelegateRun RunKind = "delegate"
)

// RunKinds lists the kinds of run.
var RunKinds = []RunKind{ReviewRun, PlanRun, DelegateRun}

// Run is a separate Claude that Kaiwu owns under a session.
type Run struct {
	Kind RunKind `json:"kind"`
	// Bounded means that it ends when a turn ends with nothing waiting for it.
	Bounded bool `json:"bounded"`
	// Result is its last reply: the plan or summary, or a review's own words.
	Result   string    `json:"result"`
	Findings []Finding `json:"findings"`
	// Failure is set if its last request to the model failed.
	Failure *Problem `json:"failure,omitempty"`
}

// Report is the result with its findings, as text.
func (r *Run) Report() string {
	lines := []string{r.Result}
	for _, finding := range r.Findings {
		lines = append(lines, fmt.Sprintf("- %s:%d (%s): %s", finding.File, finding.Line, finding.Severity, finding.Message))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Finding is one thing that a review found.
type Finding struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Severity string `json:"severity"` // high, medium or low
	Message  string `json:"message"`
}

// NewRun describes a run to start.
type NewRun struct {
	Ref
	// Caller is needed only if the engine has restarted since the session started.
	Caller
	Kind    RunKind `json:"kind"`
	Task    string  `json:"task"`
	Bounded bool    `json:"bounded"`
	// Mode is a delegate's; by default its session's, and never looser.
	Mode Mode `json:"mode"`
}

// AgentRef names one of a session's agents.
type AgentRef struct {
	Ref
	Agent string `json:"agent"`
}

// Route is the card of a message that went to somebody other than the lead. It is never changed once made.
type Route struct {
	// To is a recipient's id. Name is the teammate's or run's name, or for Broadcast the team's.
	To   string `json:"to"`
	Name string `json:"name"`
	Legs []Leg  `json:"legs"`
}

// Leg is a routed message's way to one recipient.
type Leg struct {
	To   string `json:"to"`
	Name string `json:"name"`
	// Message is the id that it has among the session's Pending until it is received.
	Message string   `json:"message"`
	State   LegState `json:"state"`
	Problem *Problem `json:"problem,omitempty"`
}

// LegState is how far a leg has come.
type LegState string

// The states of a leg. Received needs the text in the recipient's own transcript.
const (
	LegSent     LegState = "sent"
	LegReceived LegState = "received"
	LegFailed   LegState = "failed"
)
