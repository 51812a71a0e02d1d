package livecheck

import (
	"context"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/hosts"
	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
)

const attachEnded api.Code = "live.attach_ended"

// user stands in for a person at `kaiwu attach`. Their terminal is one more relay, which can be read and typed into on every system.
type user struct {
	terminal hosts.Terminal
	relay    *relay.Client
}

// seatUser returns once the user sees the conversation.
func (t *trial) seatUser(ctx context.Context) (*user, error) {
	home := t.session.engine.Home
	terminal, link, err := hosts.Open(ctx, hosts.Spec{
		Want: hosts.Console, Name: "user", SocketDir: home.SocketDir(), ConfigDir: home.Data, Kaiwu: t.stage.kaiwu, Env: t.stage.caller.Env,
	})
	if err != nil {
		return nil, err
	}
	u := &user{terminal, link}
	err = link.Start(ctx, relay.Program{
		Argv: []string{t.stage.kaiwu, "attach", t.session.ref.Session}, Dir: t.project,
		Env: process.Setenv(t.stage.caller.Env, homedir.Variable+"="+home.Data),
	})
	if err == nil {
		err = u.see(ctx, t.mark(""))
	}
	if err != nil {
		u.leave(ctx)
		return nil, err
	}
	return u, nil
}

func (u *user) see(ctx context.Context, text string) error {
	for {
		state, err := u.relay.Next(ctx)
		switch {
		case err != nil:
			return err
		case state.Exit != nil:
			return attachEnded.With(api.Args{ExitStatus: state.Exit.Code, Detail: strings.TrimSpace(state.Exit.Screen)})
		case strings.Contains(state.Grid.Text(), text):
			return nil
		}
	}
}

func (u *user) press(ctx context.Context, keys string) error {
	lease, _, err := u.relay.Hold(ctx)
	if err != nil {
		return err
	}
	if err := lease.Write(ctx, relay.Write{Data: []byte(keys)}); err != nil {
		return err
	}
	return lease.Release()
}

// write types a line, and waits to see it.
func (u *user) write(ctx context.Context, line string) error {
	if err := u.press(ctx, line); err != nil {
		return err
	}
	return u.see(ctx, line)
}

// leave closes the user's terminal, as closing its window would.
func (u *user) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	u.relay.Close()
	_ = u.terminal.Close(ctx) // the stage reports what stays behind
}
