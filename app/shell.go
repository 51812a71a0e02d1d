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

// caller may have to wait for the shell, so it is for use off the UI thread.
func (c *connection) caller() api.Caller { return api.Caller{Env: c.shell.recent(c.ctx)} }

// asCaller runs work with the login shell's environment, and tells the user if the shell did not give one.
func (c *connection) asCaller(work func(api.Caller) error, done func(error)) {
	var shellErr error
	c.background(func() error {
		var caller api.Caller
		caller.Env, shellErr = c.shell.fresh(c.ctx)
		return work(caller)
	}, func(err error) {
		if done(err); shellErr != nil {
			c.Report(shellFailed.Because(shellErr))
		}
	})
}
