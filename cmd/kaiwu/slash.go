package main

import (
	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) commandsCommand() *cobra.Command {
	var asJSON bool
	cmd := c.command("commands ID", func(args []string) error {
		commands, err := call(c, api.ListCommands, ref(args[0]))
		if err != nil {
			return err
		}
		rows := make([][]string, len(commands))
		for i := range commands {
			commands[i] = c.words.Command(commands[i])
			rows[i] = []string{"/" + commands[i].Name, commands[i].Description}
		}
		if asJSON {
			return printJSON(c, commands)
		}
		c.print(table(rows))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}
