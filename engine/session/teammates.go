package session

import (
	"slices"
	"time"

	"kaiwu/engine/api"
)

// relayPatience is how long a message may be missing from its teammate's transcript while nobody is working.
const relayPatience = 10 * time.Second

// Crew follows the teammates and subagents of one life of Claude.
type Crew interface {
	Follow(pid int, transcript string, lead []api.Entry)
	// Expect asks for CrewListener.Received once the agent has been told the text.
	Expect(message, agent, text string, since time.Time)
	Close()
}

// CrewListener hears from a Crew.
type CrewListener interface {
	Agents([]api.Agent)
	Received(message string)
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

// Received implements CrewListener. It also counts after Claude has gone.
func (l *life) Received(id string) {
	l.session.mailbox.post(func() {
		if m := l.session.outbox.get(id); m != nil {
			l.session.outbox.finish(m)
			l.session.setLeg(id, api.LegReceived, nil)
		}
	})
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
		for _, m := range s.outbox.messages {
			if m.forTeammate() && m.State != api.Held {
				l.crew.Expect(m.ID, m.Agent, m.Text, m.Began)
			}
		}
	}
	l.crew.Follow(l.status.PID, l.status.Transcript, s.log.Load().recorded)
}

// teammates returns those that a message can reach now.
func (l *life) teammates() []api.Agent {
	if l == nil || l.stopping {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.agents), func(agent api.Agent) bool {
		return !agent.Reachable || (agent.Team == "" && !l.status.Can.Relays)
	})
}

// watchOverTeammateMessages fails those whose teammate has gone, and gives up on those that it never got.
func (s *Session) watchOverTeammateMessages() {
	l := s.current.Load()
	for _, m := range s.outbox.messages {
		if !m.forTeammate() || (m.State != api.Held && !m.withClaude()) || (l != nil && l.agents == nil) {
			continue
		}
		teammates := l.teammates()
		i := slices.IndexFunc(teammates, func(agent api.Agent) bool { return agent.ID == m.Agent })
		switch {
		case i < 0:
			m.State, m.Problem = api.Undelivered, api.RecipientGone.With(api.Args{Name: m.To})
		case !m.passedOn || l.status.Busy || teammates[i].State == api.AgentWorking:
			m.quietSince = time.Time{}
		case m.quietSince.IsZero():
			m.quietSince = time.Now()
			time.AfterFunc(relayPatience, s.poke)
		case time.Since(m.quietSince) >= relayPatience:
			m.State, m.Problem = api.Unconfirmed, api.NotRelayed.With(api.Args{Name: m.To})
		}
	}
}
