package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kaiwu/engine/api"
	"kaiwu/engine/settings"
)

var shells = []string{"bash", "zsh", "fish", "powershell"}

func (c *cli) completionCommand() *cobra.Command {
	var cmd *cobra.Command
	cmd = c.command("completion SHELL", func(args []string) error {
		switch args[0] {
		case "bash":
			return cmd.Root().GenBashCompletionV2(c.stdout, true)
		case "zsh":
			return cmd.Root().GenZshCompletion(c.stdout)
		case "fish":
			return cmd.Root().GenFishCompletion(c.stdout, true)
		case "powershell":
			return cmd.Root().GenPowerShellCompletionWithDesc(c.stdout)
		}
		return c.misuse("completion.unknown_shell", api.Args{Value: args[0], Choices: strings.Join(shells, ", ")})
	})
	return cmd
}

// describeForCompletion gives cobra the descriptions that shells show beside commands and flags.
func (c *cli) describeForCompletion(cmd *cobra.Command) {
	cmd.InitDefaultHelpCmd()
	cmd.Short = c.text(wordingOf(cmd) + "summary")
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = c.flagText(cmd, flag) })
	for _, member := range cmd.Commands() {
		c.describeForCompletion(member)
	}
}

// complete offers values for the operand after args. A call that fails offers none.
func (c *cli) complete(operands, args []string) ([]string, cobra.ShellCompDirective) {
	if len(args) >= len(operands) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var offers []string
	offer := func(value, description string) {
		offers = append(offers, cobra.CompletionWithDesc(oneLine(value), excerpt(description)))
	}
	switch operandName(operands[len(args)]) {
	case "DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case "ARGUMENT":
		return nil, cobra.ShellCompDirectiveDefault
	case "SHELL":
		offers = shells
	case "ID":
		sessions, _ := call(c, api.List, api.None{})
		for _, session := range sessions {
			offer(session.Name, c.words.State(session.State)+", "+shortPath(session.Dir))
			offer(session.ID, session.Name)
		}
	case "MESSAGE":
		session, _ := call(c, api.Show, ref(args[0]))
		for _, message := range session.Pending {
			offer(message.ID, message.Text)
		}
	case "COMMENT":
		comments, _ := call(c, api.ListComments, ref(args[0]))
		for _, comment := range comments {
			offer(comment.ID, comment.Text)
		}
	case "PATH":
		changes, _ := call(c, api.ListChanges, ref(args[0]))
		for _, file := range changes.Files {
			offer(file.Path, c.words.Text("area."+string(file.Area)))
		}
	case "OPTION":
		if session, _ := call(c, api.Show, ref(args[0])); len(session.Requests) > 0 {
			for _, option := range c.words.Session(session).Requests[0].Options {
				offer(option.ID, option.Label)
			}
		}
	case "PROFILE":
		profiles, _ := call(c, api.ListProfiles, api.None{})
		for _, profile := range profiles {
			offer(profile.Name, profile.BaseURL)
		}
	case "KEY":
		for _, setting := range settings.Defaults() {
			offers = append(offers, setting.Key)
		}
	case "VALUE":
		setting, _ := settings.Pick(settings.Defaults(), args[0])
		if offers = setting.Choices; setting.Key == settings.KeyPath {
			return nil, cobra.ShellCompDirectiveDefault
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
