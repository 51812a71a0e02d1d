package main

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"kaiwu/engine/api"
)

// sendAndPrintReply is send --wait.
func (c *cli) sendAndPrintReply(message api.Message, timeout time.Duration) (err error) {
	if message.To == api.Broadcast {
		return c.misuse("run.wait_for_one", api.Args{})
	}
	sent := time.Now().Truncate(time.Millisecond) // as Claude's records are
	if message.ID, err = c.client.SendText(c.ctx, message); err != nil {
		return err
	}
	wanted := goal{agent: message.To, message: message.ID}
	end, err := c.wait(message.Ref, timeout, wanted)
	if err != nil {
		// Whoever sends it again because of this error would double it.
		c.tell(c.format("send.accepted", api.Args{Value: message.ID}))
		return err
	}
	log, err := c.readLog(message.Ref, message.To)
	if err != nil {
		return err
	}
	log = slices.DeleteFunc(log, func(entry api.Entry) bool { return entry.Time.Before(sent) && !entry.Streaming })
	if !wanted.ofLead() {
		return c.printLastReply(message, log)
	}
	at := findPrompt(log, message, end.delivered)
	switch {
	case at >= 0:
		return c.printEnding(message, endingOf(log[at+1:]))
	case isCommand(message):
		return nil
	}
	return c.failure("send.not_in_log", api.Args{Name: message.Session, Value: message.ID})
}

// isCommand tells the messages that may leave no record and get no reply.
func isCommand(message api.Message) bool { return strings.HasPrefix(message.Text, "/") }

func (c *cli) printLastReply(message api.Message, log []api.Entry) error {
	for _, entry := range slices.Backward(log) {
		if entry.Kind == api.AssistantEntry {
			c.print(strings.TrimRight(entry.Text, "\n"))
			return nil
		}
	}
	return c.failure("send.no_reply", api.Args{Name: message.Session})
}

func (c *cli) printEnding(message api.Message, ending []api.Entry) error {
	var reply, notices []string
	cutShort := false
	for _, entry := range ending {
		if entry.Kind == api.AssistantEntry {
			reply = append(reply, strings.TrimRight(entry.Text, "\n"))
			continue
		}
		notices = append(notices, strings.TrimRight(c.words.Entry(entry).Text, "\n"))
		cutShort = cutShort || entry.Notice.Code == api.NoticeInterrupted || entry.Notice.Code == api.NoticeAPIError
	}
	if len(reply) == 0 && isCommand(message) && !cutShort {
		reply = notices // what a command such as /context prints
	}
	if len(reply) > 0 {
		c.print(strings.Join(reply, "\n\n"))
	}
	switch {
	case cutShort:
		return c.failure("send.cut_short", api.Args{Detail: strings.Join(notices, "\n")})
	case len(reply) == 0 && !isCommand(message):
		return c.failure("send.no_reply", api.Args{Name: message.Session})
	}
	return nil
}

// findPrompt returns the index of the message's entry, or -1. Few entries carry their message's id,
// so of several with the same words it takes the one that was recorded closest to the delivery.
func findPrompt(log []api.Entry, message api.Message, delivered time.Time) int {
	found := -1
	distance := func(i int) time.Duration { return log[i].Time.Sub(delivered).Abs() }
	for i, entry := range log {
		switch {
		case entry.Message == message.ID:
			return i
		case entry.Kind != api.UserEntry || entry.Message != "" || !samePrompt(entry.Text, message.Text):
		case found < 0 || distance(i) < distance(found):
			found = i
		}
	}
	return found
}

// samePrompt looks past what changes on the way to Claude: spacing, accents, escapes, and the marks that keep text from being a command.
func samePrompt(logged, sent string) bool {
	words := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, norm.NFC.String(text))
	}
	return words(logged) == words(sent) || words(logged) == words(plain(sent))
}

// endingOf takes the entries after a prompt and returns how its turn ended: what came after the last tool call.
// Prompts that Claude took into the same turn share that ending.
func endingOf(entries []api.Entry) (ending []api.Entry) {
	for _, entry := range entries {
		switch {
		case entry.Kind == api.UserEntry && len(ending) > 0:
			return ending
		case entry.Kind == api.ToolEntry:
			ending = nil
		case entry.Kind == api.AssistantEntry || entry.Kind == api.NoticeEntry:
			ending = append(ending, entry)
		}
	}
	return ending
}
