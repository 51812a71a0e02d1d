package session

import "kaiwu/engine/api"

// job is something to ask of Claude's process. A session runs one at a time.
type job struct {
	kind jobKind
	// message is the one that the job is for; a change of controls may have none.
	message *message
}

type jobKind int

const (
	noJob jobKind = iota
	deliverJob
	interruptJob
	modeJob
	modelJob
	jobKinds
)

// nextJob gives every held message its reason, and returns what can be done now.
func (s *Session) nextJob() job {
	run := s.current.Load()
	next := job{kind: s.controlJob(run)}
	// A message that waits holds back the later ones of its kind.
	ahead := map[api.Delivery]api.Reason{}
	for _, m := range s.outbox.messages {
		if m.State != api.Held || m.Stale {
			continue
		}
		kind, reason := s.need(run, m)
		if earlier, waits := ahead[m.Delivery]; waits {
			kind, reason = noJob, earlier
		}
		m.reason, ahead[m.Delivery] = reason, reason
		if kind != noJob && run.canTry(kind) && (next.kind == noJob || m.Delivery == api.Interrupting) {
			next = job{kind, m}
		}
	}
	return next
}

// need returns the job that brings a held message closer, if any, and why it is not delivered yet.
func (s *Session) need(run *run, m *message) (jobKind, api.Reason) {
	switch {
	case run == nil || run.stopping:
		return noJob, api.ForStopped
	case run.status.Obstacle == api.ForDialog:
		return noJob, api.ForDialog
	case !run.status.Ready:
		return noJob, api.ForStarting
	}
	inTurn := s.inTurn(run)
	upcoming := s.record.Upcoming
	otherMode := m.Mode != "" && m.Mode != run.status.Controls.Mode && !m.anyMode
	sealed := inTurn && run.status.Can.SealedTurns
	aborts := m.Delivery == api.Interrupting || (m.Delivery == api.Steer && sealed && !m.patient && !otherMode)
	switch {
	case aborts && inTurn && !m.interrupted:
		if s.outbox.has(api.Typed) {
			return noJob, api.ForBusy // aborted now, that one might never reach the model
		}
		return interruptJob, api.ForBusy
	case upcoming.Mode != "":
		return noJob, api.ForMode
	case otherMode && (inTurn || m.Problem != nil):
		return noJob, api.ForMode
	case upcoming != api.Controls{}, m.Delivery == api.AfterTurn && inTurn, sealed:
		return noJob, api.ForBusy
	case run.status.Obstacle != "":
		return noJob, run.status.Obstacle
	case otherMode:
		return modeJob, api.ForMode
	}
	return deliverJob, api.ForBusy
}

// controlJob returns the change of controls that can be tried now.
func (s *Session) controlJob(run *run) jobKind {
	if run == nil || !run.status.Ready || run.status.Obstacle == api.ForDialog {
		return noJob
	}
	upcoming := s.record.Upcoming
	switch {
	case (upcoming.Model != "" || upcoming.Effort != "") && !s.inTurn(run) && run.canTry(modelJob):
		return modelJob
	case upcoming.Mode != "" && (!run.status.Can.SealedTurns || !s.inTurn(run)) && run.canTry(modeJob):
		return modeJob
	}
	return noJob
}

// inTurn also covers the moment between two turns, when Claude is about to run what it was given.
func (s *Session) inTurn(run *run) bool {
	return run.status.Busy || s.outbox.has(api.Typed) || s.outbox.has(api.Queued)
}
