package engine

import (
	"context"
	"os"
	"runtime"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/driver"
	"kaiwu/engine/session"
	"kaiwu/engine/settings"
)

func (e *engine) routes() routes {
	r := routes{}
	e.engineRoutes(r)
	e.sessionRoutes(r)
	e.terminalRoutes(r)
	e.historyRoutes(r)
	e.workspaceRoutes(r)
	e.runRoutes(r)
	e.composerRoutes(r)
	e.preferenceRoutes(r)
	return r
}

func (e *engine) engineRoutes(r routes) {
	method(r, api.EngineStatus, func(context.Context, api.None) (api.Engine, error) {
		return api.Engine{PID: os.Getpid(), Version: e.version, Goroutines: runtime.NumGoroutine()}, nil
	})
	stream(r, api.Stream[api.None, api.None](api.EngineStop), func(_ context.Context, _ api.None, send func(api.None) error) error {
		defer e.stop()
		return send(api.None{})
	})
	method(r, api.Doctor, e.doctor)
	method(r, api.FindClaude, func(_ context.Context, caller api.Caller) (string, error) {
		current, err := e.settings()
		if err != nil {
			return "", err
		}
		return launch.Find(current.Claude.Path, caller.Env)
	})
	method(r, api.ListSettings, func(context.Context, api.None) ([]api.Setting, error) {
		return settings.List(e.home.SettingsFile())
	})
	method(r, api.SetSetting, func(ctx context.Context, setting api.Setting) (api.None, error) {
		if err := refuseInside(ctx, loosensPolicy(setting)); err != nil {
			return api.None{}, err
		}
		if err := checkOptions(setting); err != nil {
			return api.None{}, err
		}
		return api.None{}, settings.Set(e.home.SettingsFile(), setting.Key, setting.Value)
	})
	method(r, api.New, e.createOrContinue)
	method(r, api.List, func(context.Context, api.None) ([]api.Session, error) {
		sessions, _ := e.list()
		views := make([]api.Session, len(sessions))
		for i, s := range sessions {
			views[i] = *s.View()
		}
		return views, nil
	})
	stream(r, api.Watch, e.watch)
	stream(r, api.WatchLog, e.watchLog)
	stream(r, api.WatchTurn, e.watchTurn)
}

func (e *engine) sessionRoutes(r routes) {
	query(e, r, api.Show, func(_ context.Context, s *session.Session, _ api.Ref) (api.Session, error) { return *s.View(), nil })
	query(e, r, api.Resume, e.resume)
	query(e, r, api.Restart, e.restart)
	method(r, api.Hook, func(ctx context.Context, call api.HookCall) (api.HookReply, error) {
		s, err := e.findSessionOrRun(call.Session)
		if err != nil {
			return api.HookReply{}, err
		}
		return api.HookReply{Output: s.Hook(ctx, call.Payload)}, nil
	})
	action(e, r, api.Rename, e.rename)
	action(e, r, api.Send, e.send)
	query(e, r, api.Rewind, func(ctx context.Context, s *session.Session, in api.RewindFiles) (api.Checkpoint, error) {
		return s.Rewind(ctx, in)
	})
	action(e, r, api.Stop, func(ctx context.Context, s *session.Session, _ api.Ref) error { return s.Stop(ctx) })
	action(e, r, api.Remove, func(ctx context.Context, s *session.Session, _ api.Ref) error {
		return e.removeSafely(context.WithoutCancel(ctx), s)
	})
	action(e, r, api.Interrupt, func(ctx context.Context, s *session.Session, _ api.Ref) error { return s.Interrupt(ctx) })
	action(e, r, api.EditQueue, func(_ context.Context, s *session.Session, edit api.QueueEdit) error {
		if _, isControl := prompt.Controls(edit.Text); isControl {
			return api.EditIsControl.Err()
		}
		return s.EditQueue(edit)
	})
	action(e, r, api.Set, func(ctx context.Context, s *session.Session, in api.SetControls) error {
		return set(ctx, s, in.Controls)
	})
	action(e, r, api.Reply, func(ctx context.Context, s *session.Session, in api.AnswerRequest) error {
		if err := refuseInside(ctx, grants(in.Answer)); err != nil {
			return err
		}
		return s.Answer(ctx, in.Answer)
	})
}

func (e *engine) terminalRoutes(r routes) {
	ofTerminal(e, r, api.Attach, func(t driver.Terminal) (api.AttachCommand, error) { return t.Attach(), nil })
	ofTerminal(e, r, api.ReadDraft, driver.Terminal.Draft)
	query(e, r, api.Screen, func(ctx context.Context, s *session.Session, _ api.Ref) (string, error) {
		if last := s.View().LastScreen; last != "" {
			return last, nil
		}
		terminal, err := s.Terminal(ctx)
		if err != nil {
			return "", err
		}
		return terminal.Screen(), nil
	})
	action(e, r, api.ClearDraft, func(ctx context.Context, s *session.Session, in api.ShownDraft) error {
		return s.ClearDraft(ctx, in.Draft)
	})
	action(e, r, api.RestoreDraft, func(ctx context.Context, s *session.Session, _ api.Ref) error { return s.RestoreDraft(ctx) })
}

func ofTerminal[Out any](e *engine, r routes, name api.Method[api.Ref, Out], read func(driver.Terminal) (Out, error)) {
	query(e, r, name, func(ctx context.Context, s *session.Session, _ api.Ref) (none Out, err error) {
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
	// Claude's picker knows best, but it can be asked only between turns.
	pickerDecides := view.State == api.Idle && view.Can.LiveControls
	if controls.Model != "" && !pickerDecides && !launch.LooksLikeModel(controls.Model) {
		return api.UnknownModel.With(api.Args{Value: controls.Model})
	}
	return s.Set(ctx, controls)
}
