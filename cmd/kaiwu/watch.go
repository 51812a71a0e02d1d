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
