package main

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/hosts/tty"
	"kaiwu/internal/process"
)

func (c *cli) attachCommand() *cobra.Command {
	return c.command("attach [ID]", func(args []string) (err error) {
		id := optional(args, 0)
		if id == "" {
			if id, err = c.pickSession(); err != nil {
				return err
			}
		}
		attach, err := call(c, api.Attach, ref(id))
		if err != nil {
			return err
		}
		if !onTerminal() {
			return c.failure("attach.no_terminal", api.Args{Name: id})
		}
		if session, err := call(c, api.Show, ref(id)); err == nil {
			tty.SetTitle(session.Name)
		}
		return c.ended(become(attach.Argv, attachEnvironment(os.Environ(), attach)), attach.Argv[0])
	})
}

func onTerminal() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

func (c *cli) pickSession() (string, error) {
	sessions, err := call(c, api.List, api.None{})
	if err != nil {
		return "", err
	}
	sessions = slices.DeleteFunc(sessions, func(s api.Session) bool { return !client.Complete(s).Allows(api.OpenTerminalAction) })
	switch {
	case len(sessions) == 0:
		return "", c.failure("attach.none", api.Args{})
	case len(sessions) == 1:
		return sessions[0].ID, nil
	case !c.canAsk:
		return "", c.misuse("attach.which", api.Args{Detail: table(c.sessionRows(sessions))})
	}
	rows := c.sessionRows(sessions)
	rows[0] = slices.Insert(rows[0], 0, "")
	for n := 1; n < len(rows); n++ {
		rows[n] = slices.Insert(rows[n], 0, strconv.Itoa(n))
	}
	c.tell(table(rows))
	reply, err := c.ask(c.text("attach.ask"))
	if n, _ := strconv.Atoi(reply); n >= 1 && n <= len(sessions) {
		return sessions[n-1].ID, nil
	}
	if err == nil && reply == "" {
		err = c.cancelled()
	}
	return reply, err
}

func (c *cli) screenCommand() *cobra.Command {
	return c.command("screen ID", func(args []string) error {
		screen, err := call(c, api.Screen, ref(args[0]))
		if err == nil {
			c.print(strings.TrimRight(screen, " \n"))
		}
		return err
	})
}

func attachEnvironment(own []string, attach api.AttachCommand) []string {
	return process.Setenv(process.Unsetenv(own, attach.Unset...), attach.Env...)
}
