package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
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
		if wait && message.To != "" && message.To != api.Lead {
			return c.sendAndPrintAgentsReply(message, timeout)
		} else if wait {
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
	if session, err := api.Show.Call(ctx, c.runningEngine(), message.Ref); err == nil && !session.State.Live() {
		c.tell(c.format("send.not_running", api.Args{Name: session.ID}))
	}
	return nil
}

func (c *cli) sendAndPrintReply(message api.Message, timeout time.Duration) error {
	before, err := c.readLog(message.Ref, api.Lead)
	if err != nil {
		return err
	}
	id, err := c.client.SendText(c.ctx, message)
	if err != nil {
		return err
	}
	if err := c.wait(message.Ref, timeout, func(pending api.Pending) bool { return pending.ID == id }); err != nil {
		// Whoever sends it again because of this error would double it.
		c.tell(c.format("send.accepted", api.Args{Value: id}))
		return err
	}
	after, err := c.readLog(message.Ref, api.Lead)
	if err != nil {
		return err
	}
	turn, found := turnOf(message.Text, newEntries(before, after))
	var reply, notices []string
	for _, entry := range turn {
		switch entry.Kind {
		case api.AssistantEntry:
			reply = append(reply, strings.TrimRight(entry.Text, "\n"))
		case api.NoticeEntry:
			notices = append(notices, c.words.Entry(entry).Text)
		}
	}
	if len(reply) > 0 {
		c.print(strings.Join(reply, "\n\n"))
	}
	cutShort := slices.ContainsFunc(turn, func(entry api.Entry) bool {
		return entry.Notice.Code == api.NoticeInterrupted || entry.Notice.Code == api.NoticeAPIError
	})
	switch {
	case cutShort:
		return c.failure("send.cut_short", api.Args{Detail: strings.Join(notices, "\n")})
	case len(reply) > 0 || strings.HasPrefix(message.Text, "/"): // many of Claude's commands have no reply
		return nil
	case !found:
		return c.failure("send.not_in_log", api.Args{Name: message.Session, Value: id})
	}
	return c.failure("send.no_reply", api.Args{Name: message.Session})
}

func newEntries(before, after []api.Entry) []api.Entry {
	known := make(map[string]bool, len(before))
	for _, entry := range before {
		known[entry.ID] = true
	}
	return slices.DeleteFunc(after, func(entry api.Entry) bool { return known[entry.ID] })
}

// turnOf finds the prompt among entries and returns how its turn ended: what came after the last tool call.
// Prompts that Claude took into the same turn share that ending.
func turnOf(prompt string, entries []api.Entry) (ending []api.Entry, found bool) {
	start := slices.IndexFunc(entries, func(entry api.Entry) bool {
		return entry.Kind == api.UserEntry && samePrompt(entry.Text, prompt)
	})
	if start < 0 {
		return nil, false
	}
	for _, entry := range entries[start+1:] {
		switch {
		case entry.Kind == api.UserEntry && len(ending) > 0:
			return ending, true
		case entry.Kind == api.ToolEntry:
			ending = nil
		case entry.Kind == api.AssistantEntry || entry.Kind == api.NoticeEntry:
			ending = append(ending, entry)
		}
	}
	return ending, true
}

// samePrompt looks past what changes on the way to Claude: spacing, escapes, and the marks that keep text from being a command.
func samePrompt(logged, sent string) bool {
	words := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, text)
	}
	return words(logged) == words(sent) || words(logged) == words(plain(sent))
}
