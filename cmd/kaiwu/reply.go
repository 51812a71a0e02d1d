package main

import (
	"cmp"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/client"
)

// sendAndPrintReply is send --wait.
func (c *cli) sendAndPrintReply(message api.Message, timeout time.Duration) (err error) {
	if message.To == api.Broadcast {
		return c.misuse("run.wait_for_one", api.Args{})
	}
	if message.ID, err = c.client.SendText(c.ctx, message); err != nil {
		return err
	}
	end, err := c.waitForTurn(api.MessageRef{Ref: message.Ref, Message: message.ID, To: message.To}, timeout)
	switch {
	case err != nil:
		// Whoever sends it again because of this error would double it.
		c.tell(c.format("send.accepted", api.Args{Value: message.ID}))
		return err
	case end.Turn.Outcome != "":
		return c.printEnding(message, end.Turn)
	case isCommand(message) && !end.Dropped:
		return nil
	}
	return c.failure("send.not_in_log", api.Args{Name: message.Session, Value: message.ID})
}

// waitForTurn returns once the message's turn is over. It fails as soon as that cannot happen without the user.
func (c *cli) waitForTurn(message api.MessageRef, timeout time.Duration) (end api.TurnChange, err error) {
	ctx, cancel := c.within(timeout)
	defer cancel()
	wanted := goal{agent: message.To, message: message.Message}
	var obstacle error
	told := false
	err = client.Follow(ctx, c.client, api.WatchTurn, message, func(change api.TurnChange) bool {
		told = told || c.tellWhyHeld(change.Session, message.Message)
		// A turn that Claude's own end cut short is better explained by that end.
		if end = change; end.Turn.Outcome == "" || (end.Turn.Outcome == api.Interrupted && !end.Session.State.Live()) {
			obstacle = c.obstacle(end.Session, wanted)
		}
		return obstacle == nil && end.Turn.Outcome == "" && !end.Unrecorded && !end.Dropped
	})
	switch {
	case err != nil && ctx.Err() != nil:
		err = c.timedOut(timeout, end.Session, wanted)
	case api.UnknownSession.Is(err) && end.Session.ID != "":
		err = c.failure("wait.removed", api.Args{Name: end.Session.Name})
	}
	return end, cmp.Or(err, obstacle)
}

// isCommand reports whether the message is a /command, which may leave no record and get no reply.
func isCommand(message api.Message) bool { return prompt.Command(message.Text) != "" }

func (c *cli) printEnding(message api.Message, turn api.Turn) error {
	var reply, notices []string
	for _, entry := range turn.Ending {
		if text := strings.TrimRight(c.words.Entry(entry).Text, "\n"); entry.Kind == api.AssistantEntry {
			reply = append(reply, text)
		} else {
			notices = append(notices, text)
		}
	}
	if len(reply) == 0 && isCommand(message) && turn.Outcome == api.Completed {
		reply = notices // what a command such as /context prints
	}
	if len(reply) > 0 {
		c.print(strings.Join(reply, "\n\n"))
	}
	switch {
	case turn.Outcome != api.Completed:
		return c.failure("send.cut_short", api.Args{Detail: cmp.Or(strings.Join(notices, "\n"), c.words.Error(api.NoticeInterrupted.Err()))})
	case len(reply) == 0 && !isCommand(message):
		return c.failure("send.no_reply", api.Args{Name: message.Session})
	}
	return nil
}
