package sdk

import (
	"context"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver/headless"
	"kaiwu/engine/evidence"
)

// The request that /rewind opens, and its wording.
const (
	rewindRequest = "rewind"
	rewindOption  = "1"
	keepOption    = "2"

	rewindTitle  api.Code = "rewind.title"
	rewindLimits api.Code = "rewind.limits"
	rewindYes    api.Code = "rewind.yes"
	rewindNo     api.Code = "rewind.no"
)

// Rewind implements driver.Rewinder.
func (c *claude) Rewind(ctx context.Context, message string, apply bool) (api.Checkpoint, error) {
	if !c.Launch.Options.Checkpoints {
		return api.Checkpoint{}, api.NoCheckpoints.Err()
	}
	if err := c.Await(ctx, answerPatience, func() bool { return c.Status.Ready }); err != nil {
		return api.Checkpoint{}, err
	}
	var entries []api.Entry
	busy := false
	c.Update(func() { entries, busy = c.Conversation.Entries(), c.Busy() })
	if busy {
		return api.Checkpoint{}, api.RewindWhileBusy.Err()
	}
	entry, err := findPrompt(entries, message)
	if err != nil {
		return api.Checkpoint{}, err
	}
	changes, err := c.rewindFiles(ctx, entry, true)
	if err == nil && apply && len(changes.Files) > 0 {
		if _, err = c.rewindFiles(ctx, entry, false); err == nil {
			c.Update(func() {
				c.Requests.Withdraw(rewindRequest)
				c.Observer.Notice(api.NoticeRewound.With(api.Args{Count: len(changes.Files), Detail: entry.Excerpt()}))
			})
		}
	}
	return api.Checkpoint{Entry: entry, Files: append([]string{}, changes.Files...), Insertions: changes.Insertions, Deletions: changes.Deletions}, err
}

func (c *claude) rewindFiles(ctx context.Context, entry api.Entry, dryRun bool) (stream.Rewound, error) {
	record, _, _ := strings.Cut(entry.ID, ".") // messages that ran together share a record
	result, err := ask(ctx, c, stream.Rewind(record, dryRun))
	if api.ControlRefused.Is(err) {
		result.Error = api.AsProblem(err).Args.Detail
	} else if err != nil || result.Possible {
		return result, err
	}
	return result, api.RewindFailed.With(api.Args{Detail: result.Error})
}

// findPrompt returns the user's message that api.RewindFiles.Message names.
func findPrompt(entries []api.Entry, message string) (api.Entry, error) {
	var found []api.Entry
	sentAs := headless.NamePrefix(message)
	for _, entry := range slices.Backward(entries) {
		switch {
		case entry.Kind != api.UserEntry:
		case entry.ID == message, strings.HasPrefix(entry.ID, sentAs), message == "" && prompt.Command(entry.Text) == "":
			return entry, nil
		case message != "" && strings.HasPrefix(entry.ID, message):
			found = append(found, entry)
		}
	}
	if message == "" {
		return api.Entry{}, api.NothingSaid.Err()
	} else if len(found) != 1 {
		return api.Entry{}, api.UnknownCheckpoint.With(api.Args{Value: message})
	}
	return found[0], nil
}

// offerRewind takes "/rewind [MESSAGE]". Nothing changes until the user has seen the files and agreed.
func (c *claude) offerRewind(ctx context.Context, command evidence.Handed) error {
	checkpoint, err := c.Rewind(ctx, strings.TrimSpace(strings.TrimPrefix(command.Text, command.Command)), false)
	if err != nil {
		return err
	}
	say, about := c.Runtime.Say, api.Args{Detail: checkpoint.Entry.Excerpt()}
	request := api.Request{
		ID: api.NewRequestID(), Kind: api.DialogRequest, Title: say(rewindTitle.With(about)),
		Detail:  strings.Join(checkpoint.Files, "\n") + "\n\n" + say(rewindLimits.Err()),
		Options: []api.Option{{ID: rewindOption, Label: say(rewindYes.Err())}, {ID: keepOption, Label: say(rewindNo.Err())}},
	}
	c.Update(func() {
		c.Requests.Withdraw(rewindRequest)
		if len(checkpoint.Files) == 0 {
			c.Observer.Notice(api.NoticeNothingToRewind.With(about))
			return
		}
		c.Requests.Ask(rewindRequest, request, func(ctx context.Context, answer api.Answer) (err error) {
			if answer.Is(rewindOption) {
				_, err = c.Rewind(ctx, checkpoint.Entry.ID, true)
			}
			return err
		})
	})
	// After the request shows, so that the session never looks idle in between.
	c.Update(func() { c.Reporter.Add(evidence.Handled{Message: command.Message}) })
	return nil
}
