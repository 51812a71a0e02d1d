package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) runCommand() *cobra.Command {
	return c.group("run", c.startRunCommand(), c.listRunsCommand(), c.waitForRunCommand(),
		c.runAction("stop ID RUN", api.StopRun), c.runAction("share ID RUN", api.ShareResult))
}

func (c *cli) startRunCommand() *cobra.Command {
	run := api.NewRun{Caller: caller()}
	cmd := c.command("start ID KIND TEXT", func(args []string) (err error) {
		run.Ref, run.Kind = ref(args[0]), api.RunKind(args[1])
		if run.Task, err = c.messageText(args[2]); err != nil {
			return err
		}
		started, err := call(c, api.StartRun, run)
		if err == nil {
			c.print(started.ID)
		}
		return err
	})
	cmd.Flags().BoolVar(&run.Bounded, "bounded", false, "")
	valueFlag(cmd, &run.Mode, "mode", "MODE", api.Modes...)
	return cmd
}

func (c *cli) listRunsCommand() *cobra.Command {
	var asJSON bool
	cmd := c.command("ls ID", func(args []string) error {
		session, err := call(c, api.Show, ref(args[0]))
		if err != nil {
			return err
		}
		runs := runsOf(c.printable(session))
		switch {
		case asJSON:
			return printJSON(c, runs)
		case len(runs) == 0:
			c.tell(c.text("run.none"))
		}
		for _, run := range runs {
			c.print(table(c.agentRows([]api.Agent{run})))
			if run.Problem != nil {
				c.print(indent(plain(c.words.Error(run.Problem))))
			} else if report := plain(run.Run.Report()); report != "" {
				c.print(indent(report))
			}
		}
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (c *cli) waitForRunCommand() *cobra.Command {
	var timeout time.Duration
	cmd := c.command("wait ID RUN", func(args []string) error {
		session, err := call(c, api.Show, ref(args[0]))
		if err != nil {
			return err
		}
		session.Agents = runsOf(session)
		run, err := session.FindAgent(args[1])
		if err != nil {
			return c.failure("run.unknown", api.Args{Name: session.ID, Value: args[1]})
		}
		if run.State.Active() {
			end, err := c.wait(ref(session.ID), timeout, goal{agent: run.ID})
			if err == nil {
				run, err = end.FindAgent(run.ID)
			}
			if err != nil {
				return err
			}
		}
		return c.printResult(session.ID, run)
	})
	timeoutFlag(cmd, &timeout)
	return cmd
}

func (c *cli) printResult(session string, run api.Agent) error {
	switch about := (api.Args{Name: session, Value: run.ID}); {
	case run.Problem != nil:
		return run.Problem
	case run.State == api.AgentStopped:
		return c.failure("run.stopped", about)
	case run.Run.Report() == "":
		return c.failure("run.no_result", about)
	}
	c.print(run.Run.Report())
	return nil
}

func runsOf(session api.Session) []api.Agent {
	return slices.DeleteFunc(session.Agents, func(agent api.Agent) bool { return agent.Run == nil })
}

func (c *cli) runAction(use string, method api.Method[api.AgentRef, api.None]) *cobra.Command {
	return c.command(use, func(args []string) error {
		return do(c, method, api.AgentRef{Ref: ref(args[0]), Agent: args[1]})
	})
}

// agentRows begins each row with what --of and --to take.
func (c *cli) agentRows(agents []api.Agent) [][]string {
	var rows [][]string
	for _, agent := range agents {
		name, kind := agent.ID, c.words.Text("agent."+string(agent.Kind))
		if agent.Kind == api.TeammateAgent {
			name = agent.Name
		} else if agent.Run != nil {
			kind = string(agent.Run.Kind)
		}
		rows = append(rows, []string{name, kind, c.words.Text("agent." + string(agent.State)), excerpt(agent.Task)})
	}
	return rows
}
