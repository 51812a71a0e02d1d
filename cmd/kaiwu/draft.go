package main

import (
	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) clearDraftCommand() *cobra.Command {
	var yes bool
	cmd := c.command("clear-draft ID", func(args []string) error {
		if !yes && !c.canAsk {
			return c.misuse("clear-draft.needs_yes", api.Args{})
		}
		draft, err := call(c, api.ReadDraft, ref(args[0]))
		if err != nil {
			return err
		}
		if !yes {
			question := "clear-draft.ask"
			if draft.Partial {
				question = "clear-draft.ask_partial"
			}
			c.tell(c.text("clear-draft.draft") + "\n" + indent(draft.Text))
			if err := c.confirm(c.text(question)); err != nil {
				return err
			}
		}
		if err := do(c, api.ClearDraft, api.ShownDraft{Ref: ref(args[0]), Draft: draft}); err != nil {
			return err
		}
		done := "clear-draft.cleared"
		if draft.Partial {
			done = "clear-draft.cleared_partial"
		}
		c.tell(c.format(done, api.Args{Name: args[0]}))
		return nil
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "")
	return cmd
}
