package engine

import (
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/ledger"
	"kaiwu/engine/session"
)

func (w watchRoutes) watchAgentLog(ctx context.Context, ref api.AgentRef, send func(api.LogChange) error) error {
	s, err := w.sessions.find(ref.Session)
	if err != nil {
		return err
	}
	read, err := agentLog(s, ref.Agent)
	if err != nil {
		return err
	}
	return w.sendLog(ctx, s, read, send)
}

// agentLog returns the conversation of one of a session's runs, teammates or subagents.
func agentLog(s *session.Session, name string) (logSource, error) {
	agent, err := s.View().FindAgent(name)
	if err != nil {
		return nil, err
	}
	if run := s.Runs.Find(agent.ID); run != nil {
		return logOf(run), nil
	}
	claims, err := s.Conversation.Claims()
	if err != nil {
		return nil, err
	}
	readers := map[string]*transcript.Reader{}
	var readFor *api.Session
	return func() (entries []api.Entry, changed bool, err error) {
		view, before := s.View(), agent
		if now, err := view.FindAgent(agent.ID); err == nil {
			agent = now
		}
		// When a message stops being pending, its entry gets its id.
		same := readFor != nil && len(readFor.Pending) == len(view.Pending) && agent.State == before.State &&
			agent.LastActive.Equal(before.LastActive) && slices.Equal(agent.Transcripts, before.Transcripts)
		if readFor = view; same {
			return nil, false, nil
		}
		for _, path := range agent.Transcripts {
			if readers[path] == nil {
				readers[path] = transcript.NewAgentReader(path)
			}
			if _, err := readers[path].Read(); err != nil {
				return nil, false, err
			}
			entries = append(entries, readers[path].Entries()...)
		}
		for i := range entries {
			claims.Label(&entries[i])
		}
		if last := ledger.LastOfTurn(entries); last >= 0 {
			ledger.Conclude(&entries[last], !view.Working(agent.ID))
		}
		return entries, true, nil
	}, nil
}
