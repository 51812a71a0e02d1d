package session

import (
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
)

// Crew follows the teammates and subagents of one life of Claude.
type Crew interface {
	Follow(pid int, transcript string, lead []api.Entry)
	Close()
}

// CrewListener hears from a Crew.
type CrewListener interface {
	Agents([]api.Agent)
	Told(evidence.Record)
}

// Agents implements CrewListener.
func (l *life) Agents(agents []api.Agent) {
	l.post(func(s *Session) {
		l.agents = agents
		// What they are doing changes too often to store.
		s.record.Agents = ended(agents)
		for i := range s.record.Agents {
			s.record.Agents[i].Activity, s.record.Agents[i].LastActive = "", time.Time{}
		}
	})
}

// Told implements CrewListener. It also counts after Claude has gone.
func (l *life) Told(record evidence.Record) {
	l.session.mailbox.post(func() { l.session.ledger.Hear(record, time.Now()) })
}

// ended returns the agents as they are once their Claude has gone.
func ended(agents []api.Agent) []api.Agent {
	agents = slices.Clone(agents)
	for i := range agents {
		if agents[i].Reachable = false; agents[i].State != api.AgentDone {
			agents[i].State = api.AgentStopped
		}
	}
	return agents
}

func (s *Session) followCrew(l *life) {
	if l.crew == nil {
		l.crew = s.services.NewCrew(s.record.ClaudeDir, s.record.Started, s.record.Agents, l)
	}
	l.crew.Follow(l.status.PID, l.status.Transcript, s.Conversation.Log().recorded)
}

// teammates returns those that a message can reach now.
func (l *life) teammates() []api.Agent {
	if l == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.agents), func(agent api.Agent) bool { return !l.reaches(agent) })
}

// reaches is true for a member of a team, and for a named subagent where the lead can be asked to pass a message on.
func (l *life) reaches(agent api.Agent) bool {
	return !l.stopping && agent.Reachable && (agent.Team != "" || l.status.Can.Forwards)
}
