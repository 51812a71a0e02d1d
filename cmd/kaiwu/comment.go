package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

func (c *cli) commentCommand() *cobra.Command {
	edit := c.command("edit ID COMMENT TEXT", func(args []string) error {
		text, err := c.messageText(args[2])
		if err != nil {
			return err
		}
		return do(c, api.EditComment, api.CommentEdit{CommentRef: api.CommentRef{Ref: ref(args[0]), Comment: args[1]}, Text: text})
	})
	remove := c.command("rm ID COMMENT", func(args []string) error {
		return do(c, api.RemoveComment, api.CommentRef{Ref: ref(args[0]), Comment: args[1]})
	})
	return c.group("comment", c.commentAddCommand(), c.commentLsCommand(), edit, remove)
}

func (c *cli) commentAddCommand() *cobra.Command {
	var staged bool
	var comment api.NewComment
	cmd := c.command("add ID PATH LINE TEXT", func(args []string) (err error) {
		comment.Ref, comment.Area = ref(args[0]), api.Unstaged
		if staged {
			comment.Area = api.Staged
		}
		if comment.Line, comment.EndLine = lineRange(args[2]); comment.Line < 1 || comment.EndLine < comment.Line {
			return c.misuse("comment.bad_line", api.Args{Value: args[2]})
		}
		if comment.Text, err = c.messageText(args[3]); err != nil {
			return err
		}
		changes, _ := call(c, api.ListChanges, comment.Ref) // adding fails for the same reason
		comment.Path = pathInRepository(changes, args[1])
		for _, file := range changes.Files {
			if comment.Removed && file.Area == comment.Area && file.Path == comment.Path { // the file may have had another name
				comment.ChangedFile = file.ChangedFile
			}
		}
		added, err := call(c, api.AddComment, comment)
		if err == nil {
			c.print(added.ID)
		}
		return err
	})
	cmd.Flags().BoolVar(&staged, "staged", false, "")
	cmd.Flags().BoolVar(&comment.Removed, "removed", false, "")
	return cmd
}

// lineRange reads "12" or "12-15". What is not a number comes back as 0.
func lineRange(text string) (first, last int) {
	from, to, isRange := strings.Cut(text, "-")
	if first, _ = strconv.Atoi(from); !isRange {
		return first, first
	}
	last, _ = strconv.Atoi(to)
	return first, last
}

func (c *cli) commentLsCommand() *cobra.Command {
	var asJSON, asMessage bool
	cmd := c.command("ls ID", func(args []string) error {
		comments, err := call(c, api.ListComments, ref(args[0]))
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(c, comments)
		case len(comments) == 0:
			c.tell(c.format("comment.empty", api.Args{Name: args[0]}))
		case asMessage:
			c.print(transcript.CommentsText(comments))
		default:
			for _, comment := range comments {
				c.print(c.commentText(comment))
			}
		}
		return nil
	})
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&asMessage, "message", false, "")
	return cmd
}

func (c *cli) commentText(comment api.Comment) string {
	heading := comment.ID + "  " + oneLine(comment.Place())
	if comment.Removed {
		heading += "  " + c.text("comment.removed")
	} else if comment.Outdated {
		heading += "  " + c.text("comment.outdated")
	}
	return heading + "\n" + indent("| "+strings.ReplaceAll(literal(comment.Snippet), "\n", "\n| ")+"\n"+comment.Text)
}
