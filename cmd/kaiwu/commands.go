package main

import (
	"strings"

	"github.com/spf13/cobra"

	"kaiwu"
	"kaiwu/engine/api"
)

func (c *cli) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := c.group("kaiwu",
		c.claudeCommand(), c.newCommand(), c.lsCommand(), c.showCommand(), c.attachCommand(), c.shellCommand(),
		c.sendCommand(), c.waitCommand(), c.logCommand(), c.screenCommand(), c.answerCommand(),
		c.sessionAction("interrupt ID", api.Interrupt), c.queueCommand(),
		c.clearDraftCommand(), c.sessionAction("restore-draft ID", api.RestoreDraft),
		c.sessionAction("drop-draft ID", api.DropDraft), c.commandsCommand(), c.setCommand(), c.runCommand(), c.rewindCommand(),
		c.sessionAction("stop ID", api.Stop), c.resumeCommand("resume ID", api.Resume), c.resumeCommand("restart ID", api.Restart),
		c.renameCommand(), c.rmCommand(),
		c.historyCommand(), c.searchCommand(), c.exportCommand(), c.changesCommand(), c.commentCommand(),
		c.configCommand(), c.profileCommand(), c.doctorCommand(), c.engineCommand(), c.versionCommand(), c.completionCommand(),
	)
	root.Version = kaiwu.Version()
	root.SetVersionTemplate("kaiwu {{.Version}}\n")
	root.Flags().Bool("version", false, "")
	root.PersistentFlags().BoolP("help", "h", false, "")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { c.printHelp(cmd) })
	root.SetHelpCommand(c.helpCommand(root))
	root.SetFlagErrorFunc(c.flagError)
	return root
}

var aliases = map[string][]string{"ls": {"list"}, "list": {"ls"}, "log": {"logs"}}

// command makes a command from its usage line, which also says how many arguments it
// takes and how they complete: "answer ID [OPTION...]". Its wording is looked up only for help.
func (c *cli) command(use string, run func(args []string) error) *cobra.Command {
	operands := strings.Fields(use)[1:]
	return &cobra.Command{
		Use:     use,
		Aliases: aliases[strings.Fields(use)[0]],
		Args:    func(_ *cobra.Command, args []string) error { return c.checkArguments(operands, args) },
		RunE:    func(_ *cobra.Command, args []string) error { return run(args) },
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			return c.complete(operands, args)
		},
	}
}

func (c *cli) checkArguments(operands, args []string) error {
	for i, operand := range operands {
		// An empty id, as from an unset shell variable, must never come to mean "any session".
		emptyID := i < len(args) && args[i] == "" && (operandName(operand) == "ID" || operandName(operand) == "MESSAGE")
		if emptyID || (i >= len(args) && !strings.HasPrefix(operand, "[")) {
			return c.misuse("usage.missing_argument", api.Args{Name: operandName(operand)})
		}
		if strings.Contains(operand, "...") {
			return nil
		}
	}
	if len(args) > len(operands) {
		return c.misuse("usage.extra_argument", api.Args{Value: args[len(operands)]})
	}
	return nil
}

func operandName(operand string) string { return strings.Trim(operand, "[.]") }

// group makes a command that only holds others.
func (c *cli) group(name string, members ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{Use: name, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2}
	group.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return c.unknownCommand(group, args[0])
		case group.HasParent():
			return c.misuse("usage.missing_command", api.Args{Choices: strings.Join(commandNames(group), ", ")})
		}
		c.printHelp(group)
		return nil
	}
	group.AddCommand(members...)
	return group
}

func commandNames(group *cobra.Command) []string {
	var names []string
	for _, member := range group.Commands() {
		names = append(names, member.Name())
	}
	return names
}

func (c *cli) unknownCommand(group *cobra.Command, name string) error {
	if similar := group.SuggestionsFor(name); len(similar) > 0 {
		return c.misuse("usage.mistyped_command", api.Args{Name: name, Choices: strings.Join(similar, ", ")})
	}
	return c.misuse("usage.unknown_command", api.Args{Name: name})
}

func optional(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}
