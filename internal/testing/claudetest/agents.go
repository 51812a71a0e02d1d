package claudetest

import (
	"fmt"
	"slices"

	"kaiwu/engine/api"
)

// Teammate is the step that starts a teammate, or where there are no teams a named background agent.
func Teammate(name string) string {
	return `@tool Agent {"description":"teammate","name":` + quote(name) + `,"prompt":"@say ready"}`
}

// Recipients waits until exactly these can be sent to.
func (s *Session) Recipients(ids ...string) {
	s.w.t.Helper()
	s.Await(fmt.Sprint("the recipients ", ids), func(now api.Session) bool {
		return slices.EqualFunc(now.Recipients, ids, func(recipient api.Recipient, id string) bool { return recipient.ID == id })
	})
}

// Agent waits until the agent with this name or id is in this state.
func (s *Session) Agent(name string, state api.AgentState) api.Agent {
	s.w.t.Helper()
	matches := func(agent api.Agent) bool { return (agent.ID == name || agent.Name == name) && agent.State == state }
	agents := s.Await(name+" to be "+string(state), func(now api.Session) bool { return slices.ContainsFunc(now.Agents, matches) }).Agents
	return agents[slices.IndexFunc(agents, matches)]
}

// Card waits until a routed message is in this state for each of its recipients.
func (s *Session) Card(message string, state api.LegState) {
	s.w.t.Helper()
	s.awaitEntry("the card to say "+string(state), func(entry api.Entry) bool {
		return entry.ID == message && !slices.ContainsFunc(entry.Route.Legs, func(leg api.Leg) bool { return leg.State != state })
	})
}
