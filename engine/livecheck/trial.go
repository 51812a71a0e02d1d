package livecheck

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
	"kaiwu/internal/socket"
)

// patience is how long one step may take. It allows for a virus scanner and a busy machine.
const patience = 30 * time.Second

const tooSlow api.Code = "live.too_slow"

// trial does the main job in one session, with an engine of its own.
type trial struct {
	stage   *stage
	name    string
	project string
	session session
	// sent has the messages that the model should have got so far, in order.
	sent []string
}

func (s *stage) newTrial(name string) *trial {
	dir := filepath.Join(s.root, name)
	return &trial{
		stage: s, name: name, project: filepath.Join(dir, "my 项目"),
		session: session{engine: &client.Client{Home: homedir.At(dir), Program: s.kaiwu}},
	}
}

func (t *trial) hasTerminal() bool { return t.name != string(api.SDK) }

func (t *trial) run(ctx context.Context) api.Trial {
	defer t.clear(context.WithoutCancel(ctx))
	result := api.Trial{Name: t.name}
	for _, step := range t.steps() {
		if step.skip {
			continue
		}
		stepCtx, cancel := context.WithTimeout(ctx, patience)
		err := step.take(stepCtx)
		if err != nil && stepCtx.Err() != nil {
			err = tooSlow.With(api.Args{Limit: int(patience.Seconds())})
		}
		cancel()
		if err != nil {
			result.Failure = t.describe(ctx, step.name, err)
			break
		}
		result.Held = append(result.Held, step.name)
	}
	return result
}

func (t *trial) describe(ctx context.Context, step api.Step, err error) *api.StepFailure {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// What cannot be learned is left out: the problem says why.
	now, _ := api.Show.Call(ctx, t.session.engine.IfRunning(), t.session.ref)
	screen, _ := api.Screen.Call(ctx, t.session.engine.IfRunning(), t.session.ref)
	return &api.StepFailure{Step: step, Problem: *api.AsProblem(err), Session: now, Screen: cmp.Or(screen, now.LastScreen)}
}

// clear ends all that the trial started. Its files go with the stage, which reports any that stay.
func (t *trial) clear(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	engine := t.session.engine
	if t.session.ref.Session != "" {
		if _, err := api.Stop.Call(ctx, engine, t.session.ref); err != nil {
			t.session.claude.End(ctx, time.Second) // its relay and host end with it
		}
	}
	_ = errors.Join(engine.StopEngine(ctx), socket.RemoveDir(engine.Home.SocketDir()))
}
