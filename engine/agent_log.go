package engine

import (
	"context"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

func (e *engine) watchAgentLog(ctx context.Context, ref api.AgentRef, send func(api.LogChange) error) error {
	s, err := e.find(ref.Session)
	if err != nil {
		return err
	}
	agent, err := s.View().FindAgent(ref.Agent)
	if err != nil {
		return err
	}
	if run := s.Run(agent.ID); run != nil {
		return e.sendLog(ctx, s, logOf(run), send)
	}
	readers := map[string]*transcript.Reader{}
	var readAt *time.Time
	var paths []string
	return e.sendLog(ctx, s, func() (entries []api.Entry, changed bool, err error) {
		if now, err := s.View().FindAgent(agent.ID); err == nil {
			agent = now
		}
		if readAt != nil && readAt.Equal(agent.LastActive) && slices.Equal(paths, agent.Transcripts) {
			return nil, false, nil
		}
		readAt, paths = new(agent.LastActive), agent.Transcripts
		for _, path := range agent.Transcripts {
			if readers[path] == nil {
				readers[path] = transcript.NewAgentReader(path)
			}
			if _, err := readers[path].Read(); err != nil {
				return nil, false, err
			}
			entries = append(entries, readers[path].Entries()...)
		}
		return entries, true, nil
	}, send)
}
