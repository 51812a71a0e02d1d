package main

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"kaiwu"
	"kaiwu/engine/api"
	"kaiwu/hosts/process"
)

const engineStopLimit = 10 * time.Second

func (c *cli) engineCommand() *cobra.Command {
	var asJSON bool
	status := c.command("status", func([]string) error {
		engine, err := api.EngineStatus.Call(c.ctx, c.runningEngine(), api.None{})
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
	engine, err := api.EngineStatus.Call(c.ctx, c.runningEngine(), api.None{})
	if err == nil {
		_, err = api.EngineStop.Call(c.ctx, c.runningEngine(), api.None{})
	}
	if err != nil && !api.EngineNotRunning.Is(err) && !api.EngineGone.Is(err) {
		return err
	}
	// No portable event tells of the end of a process that is not a child.
	for began := time.Now(); engine.PID != 0 && process.Alive(engine.PID); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > engineStopLimit {
			return c.failure("engine.still_running", api.Args{Name: strconv.Itoa(engine.PID)})
		}
	}
	return nil
}

func (c *cli) doctorCommand() *cobra.Command {
	return c.command("doctor", func([]string) error {
		checks, err := call(c, api.Doctor, caller())
		if err != nil {
			return err
		}
		engine, err := call(c, api.EngineStatus, api.None{})
		if err != nil {
			return err
		}
		var rows [][]string
		var verdict error
		add := func(ok bool, finding string) {
			mark := "doctor.ok"
			if !ok {
				mark, verdict = "doctor.problem", exit{status: statusFailed}
			}
			rows = append(rows, []string{c.text(mark), finding})
		}
		for _, check := range checks {
			add(check.OK, c.words.Error(&check.Finding))
		}
		if engine.Version != kaiwu.Version() {
			add(false, c.format("doctor.other_version", api.Args{Name: engine.Version, Value: kaiwu.Version()}))
		}
		c.print(table(rows))
		return verdict
	})
}

func (c *cli) versionCommand() *cobra.Command {
	return c.command("version", func([]string) error {
		c.print("kaiwu " + kaiwu.Version())
		return nil
	})
}
