package main

import (
	"context"
	"time"

	"kaiwu/engine/api"
)

// An engine that is going down may still take a connection, so a stream is opened a few times before giving up.
const (
	reconnectTries = 5
	reconnectPause = 50 * time.Millisecond
)

// follow is stream.Each across restarts of the engine. After one, more gets the whole state again.
func follow[In, Out any](ctx context.Context, client *api.Client, stream api.Stream[In, Out], in In, more func(Out) bool) error {
	for failures := 0; ; failures++ {
		err := stream.Each(ctx, client, in, func(out Out) bool {
			failures = 0
			return more(out)
		})
		if !api.EngineGone.Is(err) || failures == reconnectTries {
			return err
		}
		time.Sleep(time.Duration(failures) * reconnectPause)
	}
}

// watchUntil returns the first state of a session that done accepts, or the last one seen and why there is no other.
func (c *cli) watchUntil(ctx context.Context, session api.Ref, done func(api.Session) bool) (api.Session, error) {
	var last api.Session
	removed := false
	err := follow(ctx, c.client, api.Watch, session, func(change api.Change) bool {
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
	return follow(c.ctx, c.client, api.WatchAgentLog, api.AgentRef{Ref: session, Agent: agent}, more)
}

// followConversation follows the log of a session or, if id names none, of a Claude conversation.
func (c *cli) followConversation(id string, more func(api.LogChange) bool) error {
	begun := false
	err := follow(c.ctx, c.client, api.WatchLog, ref(id), func(change api.LogChange) bool {
		begun = true
		return more(change)
	})
	if begun || !api.UnknownSession.Is(err) {
		return err
	}
	return follow(c.ctx, c.client, api.WatchHistory, conversationRef(id), more)
}
