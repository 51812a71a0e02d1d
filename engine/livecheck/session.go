package livecheck

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/internal/process"
)

// session is a trial's way to its session.
type session struct {
	engine *client.Client
	ref    api.Ref
	claude process.ID
}

const (
	sessionEnded api.Code = "live.session_ended"
	unexpected   api.Code = "live.unexpected_request"
)

// await returns the first state that done accepts. It fails as soon as the session needs the user for something else.
func (s *session) await(ctx context.Context, done func(api.Session) bool) (now api.Session, err error) {
	var obstacle error
	err = client.Follow(ctx, s.engine, api.Watch, s.ref, func(change api.Change) bool {
		if len(change.Sessions) == 0 {
			return true
		}
		if now = change.Sessions[0]; done(now) {
			return false
		}
		obstacle = obstacleIn(now)
		return obstacle == nil
	})
	return now, cmp.Or(err, obstacle)
}

func obstacleIn(now api.Session) error {
	if !now.State.Live() {
		return cmp.Or(now.Problem, sessionEnded.Err())
	}
	for _, pending := range now.Pending {
		if pending.Problem != nil {
			return pending.Problem
		}
	}
	for _, request := range now.Requests {
		// A dialog is read from the screen, where on a busy machine it can outlast its answer. One that stays is named when the step times out.
		if request.Kind != api.DialogRequest {
			return unexpected.With(api.Args{Detail: request.Title})
		}
	}
	return nil
}

func (s *session) awaitReady(ctx context.Context) (api.Session, error) {
	return s.await(ctx, func(now api.Session) bool { return now.Attention.Ready })
}

func asks(now api.Session, kind api.RequestKind) bool {
	return len(now.Requests) > 0 && now.Requests[0].Kind == kind
}

// answer returns once the request has gone.
func (s *session) answer(ctx context.Context, request api.Request, option string) error {
	if _, err := api.Reply.Call(ctx, s.engine, api.AnswerRequest{Ref: s.ref, Answer: api.AnswerWith(request.ID, option)}); err != nil {
		return err
	}
	return client.Follow(ctx, s.engine, api.Watch, s.ref, func(change api.Change) bool {
		if len(change.Sessions) == 0 {
			return true
		}
		_, open := change.Sessions[0].FindRequest(request.ID)
		return open
	})
}

// awaitTurn waits for the end of the turn that a message began.
func (s *session) awaitTurn(ctx context.Context, message string) (turn api.Turn, err error) {
	var obstacle error
	err = client.Follow(ctx, s.engine, api.WatchTurn, api.MessageRef{Ref: s.ref, Message: message}, func(change api.TurnChange) bool {
		if turn = change.Turn; turn.Outcome == "" {
			obstacle = obstacleIn(change.Session)
		}
		return turn.Outcome == "" && obstacle == nil
	})
	return turn, cmp.Or(err, obstacle)
}

// awaitReply waits until the conversation shows a reply with this text, finished or not.
func (s *session) awaitReply(ctx context.Context, text string) error {
	return client.Follow(ctx, s.engine, api.WatchLog, s.ref, func(change api.LogChange) bool {
		return !slices.ContainsFunc(change.Entries, func(entry api.Entry) bool {
			return entry.Kind == api.AssistantEntry && strings.Contains(entry.Text, text)
		})
	})
}
