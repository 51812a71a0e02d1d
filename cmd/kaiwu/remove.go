package main

import (
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) rmCommand() *cobra.Command {
	var keep, discard bool
	cmd := c.command("rm ID", func(args []string) error {
		switch {
		case keep && discard:
			return c.misuse("rm.keep_or_discard", api.Args{})
		case keep || discard:
			return c.removeDeciding(ref(args[0]), discard)
		}
		err := do(c, api.Remove, ref(args[0]))
		if !api.AsksAboutWorktree(err) {
			return err
		} else if !c.canAsk {
			return c.failure("rm.cannot_ask", api.Args{Detail: c.words.Error(err), Name: args[0]})
		}
		c.tell(c.words.Error(err))
		reply, err := c.ask(c.text("rm.ask"))
		if reply = strings.ToLower(reply); err != nil {
			return err
		} else if reply != "keep" && reply != "k" && reply != "discard" {
			return c.cancelled()
		}
		return c.removeDeciding(ref(args[0]), reply == "discard")
	})
	cmd.Flags().BoolVar(&keep, "keep-worktree", false, "")
	cmd.Flags().BoolVar(&discard, "discard-worktree", false, "")
	return cmd
}

func (c *cli) removeDeciding(target api.Ref, discard bool) error {
	session, err := call(c, api.Show, target)
	if err == nil {
		err = do(c, api.RemoveDeciding, api.WorktreeDecision{Ref: ref(session.ID), Discard: discard})
	}
	if err == nil && !discard && session.Worktree != nil {
		c.tell(c.format("rm.kept", api.Args{Path: session.Worktree.Path, Name: session.Worktree.Branch}))
	}
	return err
}
