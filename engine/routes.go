package engine

import (
	"context"
	"os"
	"runtime"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/commands"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/driver"
	"kaiwu/engine/session"
)

// processRoutes are about the engine's own process.
type processRoutes struct {
	version string
	stop    func()
}

func (p processRoutes) register(r routes) {
	method(r, api.EngineStatus, func(context.Context, api.None) (api.Engine, error) {
		return api.Engine{PID: os.Getpid(), Version: p.version, Goroutines: runtime.NumGoroutine()}, nil
	})
	// This is served as a stream so that the answer is sent before the engine stops.
	stream(r, api.Stream[api.None, api.None](api.EngineStop), func(_ context.Context, _ api.None, send func(api.None) error) error {
		defer p.stop()
		return send(api.None{})
	})
}

// sessionRoutes are the calls that a session answers by itself, after at most a check of the input.
type sessionRoutes struct{ sessions *roster }

func (sr sessionRoutes) register(r routes) {
	method(r, api.List, func(context.Context, api.None) ([]api.Session, error) {
		sessions := sr.sessions.all()
		views := make([]api.Session, len(sessions))
		for i, s := range sessions {
			views[i] = *s.View()
		}
		return views, nil
	})
	query(r, api.Show, func(_ context.Context, s *session.Session, _ api.Ref) (api.Session, error) { return *s.View(), nil })
	method(r, api.Hook, func(ctx context.Context, call api.HookCall) (api.HookReply, error) {
		s, err := sr.sessions.findSessionOrRun(call.Session)
		if err != nil {
			return api.HookReply{}, err
		}
		return api.HookReply{Output: s.Hook(ctx, call.Payload)}, nil
	})
	query(r, api.Rewind, func(ctx context.Context, s *session.Session, in api.RewindFiles) (api.Checkpoint, error) {
		return s.Rewind(ctx, in)
	})
	query(r, api.ListCommands, func(_ context.Context, s *session.Session, _ api.Ref) ([]api.Command, error) {
		record := s.Record()
		return commands.List(record.ClaudeDir, record.Dir), nil
	})
	action(r, api.Stop, func(ctx context.Context, s *session.Session, _ api.Ref) error { return s.Stop(ctx) })
	action(r, api.Interrupt, func(ctx context.Context, s *session.Session, _ api.Ref) error { return s.Interrupt(ctx) })
	action(r, api.EditQueue, func(_ context.Context, s *session.Session, edit api.QueueEdit) error {
		if _, isControl := prompt.Controls(edit.Text); isControl {
			return api.EditIsControl.Err()
		}
		return s.Outbox.Edit(edit)
	})
	action(r, api.Set, func(ctx context.Context, s *session.Session, in api.SetControls) error {
		return set(ctx, s, in.Controls)
	})
	action(r, api.Reply, func(ctx context.Context, s *session.Session, in api.AnswerRequest) error {
		if err := refuseInside(ctx, grants(in.Answer)); err != nil {
			return err
		}
		return s.Requests.Answer(ctx, in.Answer)
	})
}

// terminalRoutes reach a session's terminal and the draft in its input box.
type terminalRoutes struct{}

func (terminalRoutes) register(r routes) {
	ofTerminal(r, api.Attach, func(t driver.Terminal) (api.AttachCommand, error) { return t.Attach(), nil })
	ofTerminal(r, api.ReadDraft, driver.Terminal.Draft)
	query(r, api.Screen, func(ctx context.Context, s *session.Session, _ api.Ref) (string, error) {
		if last := s.View().LastScreen; last != "" {
			return last, nil
		}
		terminal, err := s.Terminal(ctx)
		if err != nil {
			return "", err
		}
		return terminal.Screen(), nil
	})
	action(r, api.ClearDraft, func(ctx context.Context, s *session.Session, in api.ShownDraft) error {
		return s.Drafts.Clear(ctx, in.Draft)
	})
	action(r, api.RestoreDraft, func(ctx context.Context, s *session.Session, _ api.Ref) error { return s.Drafts.Restore(ctx) })
	action(r, api.DropDraft, func(_ context.Context, s *session.Session, _ api.Ref) error { return s.Drafts.Drop() })
}

func ofTerminal[Out any](r routes, name api.Method[api.Ref, Out], read func(driver.Terminal) (Out, error)) {
	query(r, name, func(ctx context.Context, s *session.Session, _ api.Ref) (none Out, err error) {
		terminal, err := s.Terminal(ctx)
		if err != nil {
			return none, err
		}
		return read(terminal)
	})
}

func set(ctx context.Context, s *session.Session, controls api.Controls) error {
	view := s.View()
	if err := refuseInside(ctx, loosensMode(controls.Mode, view.Mode)); err != nil {
		return err
	}
	// Only Claude knows which models exist, but it can be asked only between turns. At other times the name is checked by its form.
	pickerDecides := view.State == api.Idle && view.Can.LiveControls
	if controls.Model != "" && !pickerDecides && !launch.LooksLikeModel(controls.Model) {
		return api.UnknownModel.With(api.Args{Value: controls.Model})
	}
	return s.Controls.Set(ctx, controls)
}
