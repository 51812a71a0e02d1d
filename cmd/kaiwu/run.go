package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) runCommand() *cobra.Command {
	return c.group("run", c.startRunCommand(), c.listRunsCommand(),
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
		runs := slices.DeleteFunc(c.printable(session).Agents, func(agent api.Agent) bool { return agent.Run == nil })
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

// sendAndPrintAgentsReply is send --wait for a teammate or a run.
func (c *cli) sendAndPrintAgentsReply(message api.Message, timeout time.Duration) error {
	if message.To == api.Broadcast {
		return c.misuse("run.wait_for_one", api.Args{})
	}
	sent := time.Now().Truncate(time.Millisecond)
	id, err := c.client.SendText(c.ctx, message)
	if err != nil {
		return err
	}
	working := func(s api.Session) bool {
		agent, _ := s.FindAgent(message.To)
		return agent.State == api.AgentWorking
	}
	if err := c.waitWhile(message.Ref, timeout, working, func(pending api.Pending) bool { return pending.ID == id }); err != nil {
		c.tell(c.format("send.accepted", api.Args{Value: id}))
		return err
	}
	log, err := c.readLog(message.Ref, message.To)
	for _, entry := range slices.Backward(log) {
		if entry.Kind == api.AssistantEntry && !entry.Time.Before(sent) {
			c.print(strings.TrimRight(entry.Text, "\n"))
			return nil
		}
	}
	return cmp.Or(err, c.failure("send.no_reply", api.Args{Name: message.Session}))
}
