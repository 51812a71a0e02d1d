package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kaiwu"
)

// The wording of `kaiwu queue ls` is cli.queue.ls.summary and, if there is more to say, cli.queue.ls.details.
// That of its flag --json is cli.queue.ls.flag.json, or else the common cli.flag.json.

func (c *cli) helpCommand(root *cobra.Command) *cobra.Command {
	return c.command("help [COMMAND...]", func(args []string) error {
		cmd, rest, _ := root.Find(args) // groups take any argument, so this cannot fail
		if len(rest) > 0 {
			return c.unknownCommand(cmd, rest[0])
		}
		c.printHelp(cmd)
		return nil
	})
}

func (c *cli) printHelp(cmd *cobra.Command) {
	c.print(c.text(wordingOf(cmd) + "summary"))
	c.print("\n" + c.text("heading.usage") + "\n  " + usageLine(cmd))
	if details, found := c.optionalText(wordingOf(cmd) + "details"); found {
		c.print("\n" + strings.TrimSpace(details))
	}
	var commands, flags [][]string
	for _, member := range cmd.Commands() {
		commands = append(commands, []string{"  " + member.Use, c.text(wordingOf(member) + "summary")})
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		flags = append(flags, []string{"  --" + flag.Name + " " + flag.Usage, c.flagText(cmd, flag)})
	})
	if len(commands) > 0 {
		c.print("\n" + c.text("heading.commands") + "\n" + table(commands))
	}
	if len(flags) > 0 {
		c.print("\n" + c.text("heading.flags") + "\n" + table(flags))
	}
}

func usageLine(cmd *cobra.Command) string {
	line := cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
	if cmd.HasSubCommands() {
		line += " COMMAND"
	}
	return line
}

func wordingOf(cmd *cobra.Command) string {
	if !cmd.HasParent() {
		return ""
	}
	return wordingOf(cmd.Parent()) + cmd.Name() + "."
}

func (c *cli) flagText(cmd *cobra.Command, flag *pflag.Flag) string {
	if own, found := c.optionalText(wordingOf(cmd) + "flag." + flag.Name); found {
		return own
	}
	return c.text("flag." + flag.Name)
}

func (c *cli) optionalText(id string) (string, bool) {
	text := c.text(id)
	return text, text != "cli."+id
}

func (c *cli) versionCommand() *cobra.Command {
	return c.command("version", func([]string) error {
		c.print("kaiwu " + kaiwu.Version())
		return nil
	})
}
