package main

import (
	"github.com/spf13/cobra"

	"kaiwu"
	"kaiwu/engine/api"
)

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
