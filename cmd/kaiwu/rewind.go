package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) rewindCommand() *cobra.Command {
	var yes, dryRun bool
	cmd := c.command("rewind ID [MESSAGE]", func(args []string) error {
		wanted := api.RewindFiles{Ref: ref(args[0]), Message: optional(args, 1)}
		preview, err := call(c, api.Rewind, wanted)
		if err != nil {
			return err
		}
		about := api.Args{Value: preview.Entry.Excerpt()}
		if len(preview.Files) == 0 {
			c.tell(c.words.Error(api.NoticeNothingToRewind.With(about)))
			return nil
		}
		about.Detail = fmt.Sprintf("+%d -%d", preview.Insertions, preview.Deletions)
		c.tell(c.format("rewind.heading", about))
		c.print(strings.Join(mapped(preview.Files, literal), "\n"))
		c.tell(c.words.Text("rewind.limits"))
		switch {
		case dryRun:
			return nil
		case !yes && !c.canAsk:
			return c.misuse("rewind.needs_yes", api.Args{})
		case !yes:
			if err := c.confirm(c.text("rewind.ask")); err != nil {
				return err
			}
		}
		wanted.Message, wanted.Apply = preview.Entry.ID, true
		done, err := call(c, api.Rewind, wanted)
		if err == nil {
			c.tell(c.words.Error(api.NoticeRewound.With(api.Args{Detail: about.Value, Count: len(done.Files)})))
		}
		return err
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "")
	return cmd
}
