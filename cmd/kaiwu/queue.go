package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) queueCommand() *cobra.Command {
	edit := c.command("edit ID MESSAGE TEXT", func(args []string) error {
		text, err := c.messageText(args[2])
		if err != nil {
			return err
		}
		return do(c, api.EditQueue, api.QueueEdit{Ref: ref(args[0]), Message: args[1], Action: api.EditText, Text: text})
	})
	move := c.command("move ID MESSAGE POSITION", func(args []string) error {
		position, err := strconv.Atoi(args[2])
		if err != nil || position < 1 {
			return c.misuse("queue.bad_position", api.Args{Value: args[2]})
		}
		return do(c, api.EditQueue, api.QueueEdit{Ref: ref(args[0]), Message: args[1], Action: api.Move, Position: position})
	})
	return c.group("queue", c.queueLsCommand(), edit, move, c.queueAction(api.MoveUp), c.queueAction(api.MoveDown),
		c.queueAction(api.Discard), c.queueAction(api.SendNow), c.queueAction(api.Retry), c.queueAction(api.SendAsText))
}

func (c *cli) queueLsCommand() *cobra.Command {
	var asJSON bool
	cmd := c.command("ls ID", func(args []string) error {
		session, err := call(c, api.Show, ref(args[0]))
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(c, c.printable(session).Pending)
		case len(session.Pending) == 0:
			c.tell(c.format("queue.empty", api.Args{Name: session.Name}))
			return nil
		}
		rows := [][]string{c.headings("message", "text", "state")}
		for _, message := range session.Pending {
			rows = append(rows, []string{message.ID, excerpt(message.Text), c.words.Pending(message)})
		}
		c.print(table(rows))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

// queueAction is a command on one message, which need not be named if it is the only one.
func (c *cli) queueAction(action api.QueueAction) *cobra.Command {
	return c.command(string(action)+" ID [MESSAGE]", func(args []string) error {
		edit := api.QueueEdit{Ref: ref(args[0]), Message: optional(args, 1), Action: action}
		if edit.Message == "" {
			session, err := call(c, api.Show, edit.Ref)
			switch {
			case err != nil:
				return err
			case len(session.Pending) == 0:
				return c.failure("queue.empty", api.Args{Name: session.Name})
			case len(session.Pending) > 1:
				return c.misuse("queue.which", api.Args{Name: session.ID})
			}
			edit.Message = session.Pending[0].ID
		}
		return do(c, api.EditQueue, edit)
	})
}
