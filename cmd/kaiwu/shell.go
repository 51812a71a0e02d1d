package main

import (
	"os"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/hosts"
)

func (c *cli) shellCommand() *cobra.Command {
	return c.command("shell ID", func(args []string) error {
		if !onTerminal() {
			return c.failure("shell.no_terminal", api.Args{})
		}
		attach, err := call(c, api.OpenShell, api.ShellRequest{Ref: ref(args[0]), Caller: caller()})
		if err != nil {
			return err
		}
		c.tell(c.format("shell.how_to_leave", api.Args{Value: hosts.DetachKey}))
		return c.ended(become(attach.Argv, attachEnvironment(os.Environ(), attach)), attach.Argv[0])
	})
}
