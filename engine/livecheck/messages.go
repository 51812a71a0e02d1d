package livecheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/scripted"
)

// mark begins a text with the trial's name, by which the one model's record is told apart.
func (t *trial) mark(text string) string { return t.name + ": " + text }

// send returns the id of a message with these lines.
func (t *trial) send(ctx context.Context, lines ...string) (string, error) {
	text := t.mark(scripted.Steps(lines...))
	t.sent = append(t.sent, text)
	return t.session.engine.SendText(ctx, api.Message{Ref: t.session.ref, Text: text, Delivery: api.AfterTurn})
}

// ask sends a message and sees its turn completed.
func (t *trial) ask(ctx context.Context, lines ...string) (api.Turn, error) {
	message, err := t.send(ctx, lines...)
	if err != nil {
		return api.Turn{}, err
	}
	return t.finish(ctx, message, api.Completed)
}

// finish waits for a message's turn to end in this way, and checks all that the model has got.
func (t *trial) finish(ctx context.Context, message string, wanted api.Outcome) (api.Turn, error) {
	turn, err := t.session.awaitTurn(ctx, message)
	if err != nil {
		return turn, err
	}
	if turn.Outcome != wanted {
		var ending []string
		for _, entry := range turn.Ending {
			ending = append(ending, entry.Excerpt())
		}
		return turn, wrongOutcome.With(api.Args{Value: string(wanted), Instead: string(turn.Outcome), Detail: strings.Join(ending, " ")})
	}
	if _, err := t.session.awaitReady(ctx); err != nil {
		return turn, err
	}
	return turn, t.checkReceived()
}

// received returns this trial's messages as the model got them, and the model that the last one asked for.
func (t *trial) received() (texts []string, model string) {
	prompts, _ := t.stage.model.Prompts()
	for _, prompt := range prompts {
		for _, text := range prompt.Texts {
			if strings.Contains(text, t.mark("")) {
				texts, model = append(texts, text), prompt.Model
			}
		}
	}
	return texts, model
}

func (t *trial) checkReceived() error {
	if got, _ := t.received(); !slices.Equal(got, t.sent) {
		return wrongMessages.With(api.Args{Value: fmt.Sprintf("%q", t.sent), Instead: fmt.Sprintf("%q", got)})
	}
	return nil
}
