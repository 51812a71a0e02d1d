package app

import (
	"context"
	"sync/atomic"
	"time"

	"kaiwu/engine/api"
	"kaiwu/hosts/native"
)

const shellDeadline = 10 * time.Second

const shellFailed api.Code = "desktop.error.shell_failed"

// loginShell gives the environment of the user's shell. It is for use off the UI thread.
type loginShell struct {
	own  []string
	last atomic.Pointer[[]string]
}

// fresh asks the shell again, so that a Claude installed a moment ago is found. The result is usable even with an error.
func (s *loginShell) fresh(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, shellDeadline)
	defer cancel()
	env, err := native.LoginEnvironment(ctx, s.own)
	s.last.Store(&env)
	return env, err
}

// recent does not wait for the shell's start-up files a second time.
func (s *loginShell) recent(ctx context.Context) []string {
	if last := s.last.Load(); last != nil {
		return *last
	}
	env, _ := s.fresh(ctx)
	return env
}

// caller is for use off the UI thread.
func (a *App) caller() api.Caller { return api.Caller{Env: a.shell.recent(a.ctx)} }

// asCaller runs work with the login shell's environment, and says so if it had to do without.
func (a *App) asCaller(work func(api.Caller) error, done func(error)) {
	var shellErr error
	a.background(func() error {
		var caller api.Caller
		caller.Env, shellErr = a.shell.fresh(a.ctx)
		return work(caller)
	}, func(err error) {
		if done(err); shellErr != nil {
			a.Report(shellFailed.Because(shellErr))
		}
	})
}
