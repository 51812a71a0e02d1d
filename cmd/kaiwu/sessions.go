package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) newCommand() *cobra.Command {
	var wanted api.NewSession
	cmd := c.command("new [DIR]", func(args []string) (err error) {
		if len(args) > 0 || wanted.Conversation == "" { // a resumed conversation has a folder of its own
			if wanted.Dir, err = c.folder(optional(args, 0)); err != nil {
				return err
			}
		}
		if wanted.Prompt != "" {
			if wanted.Prompt, err = c.messageText(wanted.Prompt); err != nil {
				return err
			}
		}
		if wanted.Host != "" && wanted.Runtime == "" { // no other runtime has a host
			wanted.Runtime = api.Terminal
		}
		wanted.Caller = caller()
		session, err := call(c, api.New, wanted)
		if err == nil {
			c.print(session.ID)
		}
		return err
	})
	runtimeFlag(cmd, &wanted.Runtime)
	controlFlags(cmd, &wanted.Controls)
	valueFlag(cmd, &wanted.Host, "host", "HOST", "auto", "tmux", "zellij", "console")
	valueFlag(cmd, &wanted.Profile, "profile", "PROFILE")
	valueFlag(cmd, &wanted.Name, "name", "NAME")
	valueFlag(cmd, &wanted.Conversation, "resume", "CONVERSATION")
	valueFlag(cmd, &wanted.Prompt, "prompt", "TEXT")
	cmd.Flags().BoolVar(&wanted.Worktree, "worktree", false, "")
	return cmd
}

// folder makes dir absolute; an empty one is the current folder.
func (c *cli) folder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", c.failure("no_current_folder", api.Args{Detail: err.Error()})
	}
	return dir, nil
}

// sessionAction is a command that takes a session and prints nothing.
func (c *cli) sessionAction(use string, method api.Method[api.Ref, api.None]) *cobra.Command {
	return c.command(use, func(args []string) error { return do(c, method, ref(args[0])) })
}

func (c *cli) resumeCommand(use string, method api.Method[api.ResumeSession, api.Session]) *cobra.Command {
	var wanted api.ResumeSession
	cmd := c.command(use, func(args []string) error {
		wanted.Ref, wanted.Caller = ref(args[0]), caller()
		return do(c, method, wanted)
	})
	runtimeFlag(cmd, &wanted.Runtime)
	valueFlag(cmd, &wanted.Profile, "profile", "PROFILE")
	cmd.Flags().BoolVar(&wanted.AnyBackend, "any-backend", false, "")
	cmd.Flags().BoolVar(&wanted.NewConversation, "new-conversation", false, "")
	return cmd
}

func (c *cli) renameCommand() *cobra.Command {
	return c.command("rename ID NAME", func(args []string) error {
		return do(c, api.Rename, api.RenameSession{Ref: ref(args[0]), Name: args[1]})
	})
}

func (c *cli) setCommand() *cobra.Command {
	var controls api.Controls
	cmd := c.command("set ID", func(args []string) error {
		if controls == (api.Controls{}) {
			return c.misuse("set.nothing", api.Args{})
		}
		if err := do(c, api.Set, api.SetControls{Ref: ref(args[0]), Controls: controls}); err != nil {
			return err
		}
		if session, err := call(c, api.Show, ref(args[0])); err == nil && session.Upcoming != (api.Controls{}) {
			c.tell(c.format("show.upcoming", api.Args{Value: session.Upcoming.Values()}))
		}
		return nil
	})
	controlFlags(cmd, &controls)
	return cmd
}
