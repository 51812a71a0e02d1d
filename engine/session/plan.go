package session

import (
	"kaiwu/engine/api"
	"kaiwu/engine/ledger"
)

// job is something to ask of Claude's process: a step for the ledger, or else a change of controls. A session runs one at a time.
type job struct {
	step     ledger.Step
	controls api.Controls
}

// jobKind tells apart the jobs that can be put off separately.
type jobKind struct {
	step  ledger.StepKind
	model bool
}

func (j job) kind() jobKind {
	if j.controls.Mode != "" {
		return jobKind{step: ledger.SetMode}
	}
	return jobKind{step: j.step.Kind, model: j.controls != api.Controls{}}
}

// claude describes the running Claude to the ledger. l is nil if there is none.
func (s *Session) claude(l *life) ledger.Claude {
	if l == nil {
		return ledger.Claude{}
	}
	return ledger.Claude{
		Running: true, Stopping: l.stopping, Status: l.status, Upcoming: s.record.Upcoming,
		Teammates: l.teammates(), KnowsTeammates: l.agents != nil,
		CanTry: func(kind ledger.StepKind) bool { return l.canTry(jobKind{step: kind}) },
	}
}

// nextJob returns what can be done now. The user's changes of controls go before all but an interrupt.
func (s *Session) nextJob(l *life) job {
	step := s.ledger.Plan(s.claude(l))
	if change := s.controlJob(l); change != (job{}) && step.Message.Delivery != api.Interrupting {
		return change
	}
	return job{step: step}
}

// controlJob returns the change of controls that can be tried now.
func (s *Session) controlJob(l *life) job {
	if l == nil || !l.status.Ready || l.status.Obstacle == api.ForDialog {
		return job{}
	}
	upcoming, inTurn := s.record.Upcoming, s.inTurn(l)
	model := job{controls: api.Controls{Model: upcoming.Model, Effort: upcoming.Effort}}
	mode := job{controls: api.Controls{Mode: upcoming.Mode}}
	switch {
	case model != job{} && !inTurn && l.canTry(model.kind()):
		return model
	case mode != job{} && (!l.status.Can.SealedTurns || !inTurn) && s.ledger.AllowsMode(upcoming.Mode) && l.canTry(mode.kind()):
		return mode
	}
	return job{}
}

func (s *Session) inTurn(l *life) bool { return s.ledger.InTurn(l.status) }
