package main

import (
	"github.com/spf13/cobra"

	"kaiwu"
	"kaiwu/engine/api"
	"kaiwu/engine/livecheck"
)

func (c *cli) doctorCommand() *cobra.Command {
	var live bool
	cmd := c.command("doctor", func([]string) error {
		if live {
			return c.checkLive()
		}
		return c.checkInstallation()
	})
	cmd.Flags().BoolVar(&live, "live", false, "")
	return cmd
}

func (c *cli) checkInstallation() error {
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
}

// checkLive does not ask the engine, since starting one would write to the user's data folder.
func (c *cli) checkLive() error {
	if c.canAsk {
		c.tell(c.text("doctor.live_begun"))
	}
	report, err := livecheck.Run(c.ctx, c.client.Program, c.client.Home, caller())
	if err != nil {
		return err
	}
	if c.print(c.words.LiveReport(report)); !report.Held() {
		return exit{status: statusFailed}
	}
	return nil
}
