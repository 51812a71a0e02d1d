package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
)

var commentChoices = []api.CommentChoice{api.WithComments, api.WithoutComments}

func (c *cli) sendCommand() *cobra.Command {
	var message api.Message
	var wait bool
	var files []string
	var timeout time.Duration
	cmd := c.command("send ID TEXT", func(args []string) (err error) {
		if timeout != 0 && !wait {
			return c.misuse("send.timeout_needs_wait", api.Args{})
		}
		message.Ref, message.Caller = ref(args[0]), new(caller())
		// Whether it may be empty depends on what goes with it.
		if message.Text, err = c.messageText(args[1]); err != nil && !api.MessageEmpty.Is(err) {
			return err
		}
		for _, file := range files {
			path, err := filepath.Abs(file)
			if err != nil {
				return err
			}
			message.Files = append(message.Files, path)
		}
		if err := api.OneOf("cli.send.bad_comments", message.Comments, commentChoices); err != nil {
			return err
		}
		if wait {
			return c.sendAndPrintReply(message, timeout)
		}
		return c.send(message)
	})
	valueFlag(cmd, &message.To, "to", "RECIPIENT", api.Lead)
	valueFlag(cmd, &message.Delivery, "delivery", "DELIVERY", api.Deliveries...)
	valueFlag(cmd, &message.Mode, "mode", "MODE", api.Modes...)
	valueFlag(cmd, &message.Comments, "comments", "yes|no", commentChoices...)
	cmd.Flags().StringArrayVar(&files, "attach", nil, "FILE")
	cmd.Flags().BoolVar(&wait, "wait", false, "")
	timeoutFlag(cmd, &timeout)
	return cmd
}

func (c *cli) send(message api.Message) error {
	id, err := c.client.SendText(c.ctx, message)
	if err != nil {
		return err
	}
	c.print(id)

	// The message is stored, so this courtesy neither fails the command nor waits for a session that is busy typing it.
	ctx, cancel := context.WithTimeout(c.ctx, 20*time.Millisecond)
	defer cancel()
	if session, err := api.Show.Call(ctx, c.client.IfRunning(), message.Ref); err == nil && !session.State.Live() {
		c.tell(c.format("send.not_running", api.Args{Name: session.ID}))
	} else if err == nil {
		c.tellWhyHeld(session, id)
	}
	return nil
}

// tellWhyHeld names a problem of a running session that keeps the message waiting. It reports whether there is one.
func (c *cli) tellWhyHeld(session api.Session, message string) bool {
	pending, _ := session.FindPending(message)
	hindered := client.Complete(session).Attention.Has(api.ProblemNeed) && pending.State == api.Held
	if hindered {
		c.tell(c.printable(session).Error)
	}
	return hindered
}
