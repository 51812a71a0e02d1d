package engine

import (
	"context"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/session"
	"kaiwu/hosts"
	"kaiwu/hosts/console"
	"kaiwu/hosts/relay"
)

const (
	shellFailed api.Code = "error.shell_failed"

	shellPatience = 10 * time.Second
)

// shells gives each session a shell of the user's own. The shells outlive the engine, which keeps no record of them.
type shells struct {
	setup    setup
	sessions *roster
	locks    locks
}

func (sh *shells) register(r routes) { query(r, api.OpenShell, sh.open) }

func (sh *shells) of(id string) console.Shell {
	return hosts.ShellOf(id, sh.setup.home.SocketDir(), sh.setup.kaiwu)
}

func (sh *shells) open(ctx context.Context, s *session.Session, in api.ShellRequest) (api.AttachCommand, error) {
	if err := refuseInside(ctx, true); err != nil {
		return api.AttachCommand{}, err
	}
	// A start that was cut short would look like no shell to the next caller, who would start another.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shellPatience)
	defer cancel()
	view := s.View()
	defer sh.locks.lock(view.ID)()
	if _, err := sh.sessions.find(view.ID); err != nil { // it was removed meanwhile
		return api.AttachCommand{}, err
	}
	shell := sh.of(view.ID)
	if !shell.Running(ctx) {
		if err := shell.Start(ctx, relay.Program{Argv: hosts.UsersShell(in.Env), Env: launch.Environment(in.Env), Dir: view.Dir}); err != nil {
			return api.AttachCommand{}, shellFailed.With(api.Args{Path: view.Dir, Detail: err.Error()})
		}
	}
	return api.AttachCommand{Argv: shell.Attach()}, nil
}

// close ends a session's shell, if it has one.
func (sh *shells) close(ctx context.Context, s *session.Session) error {
	ctx, cancel := context.WithTimeout(ctx, shellPatience)
	defer cancel()
	id := s.View().ID
	defer sh.locks.lock(id)()
	return sh.of(id).Close(ctx)
}
