package main

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
)

// watchUntil returns the first state of a session that done accepts, or the last one seen and why there is no other.
func (c *cli) watchUntil(ctx context.Context, session api.Ref, done func(api.Session) bool) (api.Session, error) {
	var last api.Session
	removed := false
	err := client.Follow(ctx, c.client, api.Watch, session, func(change api.Change) bool {
		if removed = len(change.Removed) > 0; removed || len(change.Sessions) == 0 {
			return !removed
		}
		last = change.Sessions[0]
		return !done(last)
	})
	if removed {
		err = c.failure("wait.removed", api.Args{Name: last.Name})
	}
	return last, err
}

// followLog follows the lead's conversation, or that of the agent if one is named.
func (c *cli) followLog(session api.Ref, agent string, more func(api.LogChange) bool) error {
	if agent == "" || agent == api.Lead {
		return c.followConversation(session.Session, more)
	}
	return client.Follow(c.ctx, c.client, api.WatchAgentLog, api.AgentRef{Ref: session, Agent: agent}, more)
}

// followConversation follows the log of a session or, if id names none, of a Claude conversation.
func (c *cli) followConversation(id string, more func(api.LogChange) bool) error {
	begun := false
	err := client.Follow(c.ctx, c.client, api.WatchLog, ref(id), func(change api.LogChange) bool {
		begun = true
		return more(change)
	})
	if begun || !api.UnknownSession.Is(err) {
		return err
	}
	return client.Follow(c.ctx, c.client, api.WatchHistory, conversationRef(id), more)
}
