package client

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"

	"kaiwu/engine/api"
	"kaiwu/internal/process"
)

const (
	stopLimit = 10 * time.Second

	stillRunning api.Code = "error.engine_still_running"
)

// StopEngine returns once the process is gone, so that the next call meets a new engine and not a dying one.
func (c *Client) StopEngine(ctx context.Context) error {
	engine, err := api.EngineStatus.Call(ctx, c.IfRunning(), api.None{})
	if api.EngineNotRunning.Is(err) && isLocked(c.Home.EngineLock()) {
		// An engine runs without its socket. This waits for it to answer, as any other call would.
		engine, err = api.EngineStatus.Call(ctx, c, api.None{})
	}
	if err == nil {
		_, err = api.EngineStop.Call(ctx, c.IfRunning(), api.None{})
	}
	if err != nil && !api.EngineNotRunning.Is(err) && !api.EngineGone.Is(err) {
		return err
	}
	if engine.PID != 0 && !process.Await(ctx, stopLimit, process.Identify(engine.PID)) {
		return stillRunning.With(api.Args{PID: engine.PID})
	}
	return nil
}

func isLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
