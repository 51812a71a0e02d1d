package main

import (
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/internal/process"
)

const engineStopLimit = 10 * time.Second

func (c *cli) engineCommand() *cobra.Command {
	var asJSON bool
	status := c.command("status", func([]string) error {
		engine, err := api.EngineStatus.Call(c.ctx, c.client.IfRunning(), api.None{})
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(c, engine)
		}
		c.print(c.format("engine.running", api.Args{Name: strconv.Itoa(engine.PID), Value: engine.Version}))
		return nil
	})
	jsonFlag(status, &asJSON)
	return c.group("engine", status, c.command("stop", func([]string) error { return c.stopEngine() }))
}

// stopEngine returns once the process is gone, so that the next command meets a new engine and not a dying one.
func (c *cli) stopEngine() error {
	engine, err := api.EngineStatus.Call(c.ctx, c.client.IfRunning(), api.None{})
	if api.EngineNotRunning.Is(err) && isLocked(c.client.Home.EngineLock()) {
		// An engine runs without its socket. This waits for it to answer, as any other command would.
		engine, err = call(c, api.EngineStatus, api.None{})
	}
	if err == nil {
		_, err = api.EngineStop.Call(c.ctx, c.client.IfRunning(), api.None{})
	}
	if err != nil && !api.EngineNotRunning.Is(err) && !api.EngineGone.Is(err) {
		return err
	}
	if engine.PID != 0 && !process.Await(c.ctx, engineStopLimit, process.Identify(engine.PID)) {
		return c.failure("engine.still_running", api.Args{Name: strconv.Itoa(engine.PID)})
	}
	return nil
}

func isLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
