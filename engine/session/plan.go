package session

import (
	"cmp"

	"kaiwu/engine/api"
)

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
	l := s.current.Load()
	next := job{kind: s.controlJob(l)}
	// A message that waits holds back the later ones of its kind, for its recipient.
	type lane struct {
		to       string
		delivery api.Delivery
	}
	ahead := map[lane]api.Reason{}
	for _, m := range s.outbox.messages {
		if m.State != api.Held || m.Stale {
			continue
		}
		kind, reason := s.need(l, m)
		if earlier, waits := ahead[lane{m.To, m.Delivery}]; waits {
			kind, reason = noJob, earlier
		}
		m.reason, ahead[lane{m.To, m.Delivery}] = reason, reason
		if kind != noJob && l.canTry(kind) && (next.kind == noJob || m.Delivery == api.Interrupting) {
			next = job{kind, m}
		}
	}
	return next
}

// need returns the job that brings a held message closer, if any, and why it is not delivered yet.
func (s *Session) need(l *life, m *message) (jobKind, api.Reason) {
	switch {
	case l == nil || l.stopping:
		return noJob, api.ForStopped
	case l.status.Obstacle == api.ForDialog:
		return noJob, api.ForDialog
	case !l.status.Ready:
		return noJob, api.ForStarting
	case m.forTeammate() && (l.status.Obstacle != "" || l.agents == nil):
		return noJob, cmp.Or(l.status.Obstacle, api.ForStarting)
	case m.forTeammate() && l.status.Can.Relays && s.outbox.hasRelayWaiting():
		return noJob, api.ForBusy // the lead is asked for one thing at a time
	case m.forTeammate():
		return deliverJob, api.ForBusy
	}
	inTurn := s.inTurn(l)
	upcoming := s.record.Upcoming
	otherMode := m.Mode != "" && m.Mode != l.status.Controls.Mode && !m.anyMode
	sealed := inTurn && l.status.Can.SealedTurns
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
	case l.status.Obstacle != "":
		return noJob, l.status.Obstacle
	case otherMode:
		return modeJob, api.ForMode
	}
	return deliverJob, api.ForBusy
}

// controlJob returns the change of controls that can be tried now.
func (s *Session) controlJob(l *life) jobKind {
	if l == nil || !l.status.Ready || l.status.Obstacle == api.ForDialog {
		return noJob
	}
	upcoming := s.record.Upcoming
	switch {
	case (upcoming.Model != "" || upcoming.Effort != "") && !s.inTurn(l) && l.canTry(modelJob):
		return modelJob
	case upcoming.Mode != "" && (!l.status.Can.SealedTurns || !s.inTurn(l)) && l.canTry(modeJob):
		return modeJob
	}
	return noJob
}

// inTurn also covers the moment between two turns, when Claude is about to run what it was given.
func (s *Session) inTurn(l *life) bool {
	return l.status.Busy || s.outbox.has(api.Typed) || s.outbox.has(api.Queued)
}
