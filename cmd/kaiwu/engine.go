package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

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
	return c.group("engine", status, c.command("stop", func([]string) error { return c.client.StopEngine(c.ctx) }))
}
