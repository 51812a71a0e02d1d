package headless

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/stream"
)

// replies shows what the lead says until the transcript has it.
type replies struct {
	// open is the block that is coming in, and text what it has so far.
	open api.Entry
	text *strings.Builder
	// finished are whole blocks, each with the id of the record that will replace it.
	finished []finished
	// lastRecord is the id of the newest record that the output has announced.
	lastRecord string
}

type finished struct {
	entry  api.Entry
	record string
}

// hear reports whether there is something new to show.
func (r *replies) hear(event stream.Event) bool {
	switch event.Kind {
	case stream.Delta:
		if r.text == nil {
			r.open = api.Entry{ID: "s" + rand.Text(), Kind: event.Block, Time: time.Now(), Streaming: true}
			r.text = new(strings.Builder)
		}
		r.text.WriteString(event.Text)
		r.open.Text = r.text.String()
		return true
	case stream.Finished:
		r.lastRecord = event.ID
		if r.text == nil || event.Text == "" {
			return false // such as the result of a tool that ran while the reply went on
		}
		r.open.Text = event.Text
		r.finished = append(r.finished, finished{r.open, event.ID})
	case stream.TurnBegan:
		r.finished = nil
	case stream.BlockBegan, stream.TurnEnded: // a block that is still open was cut off or retried
	default:
		return false
	}
	r.open, r.text = api.Entry{}, nil
	return true
}

func (r *replies) unrecorded(recorded []api.Entry, has func(record string) bool) []api.Entry {
	r.finished = slices.DeleteFunc(r.finished, func(block finished) bool { return has(block.record) })
	var entries []api.Entry
	for _, block := range r.finished {
		entries = append(entries, block.entry)
	}
	if strings.TrimSpace(r.open.Text) != "" && !r.overtakenBy(recorded) {
		entries = append(entries, r.open)
	}
	return entries
}

// overtakenBy reports whether the open block's record was read before the output got that far.
func (r *replies) overtakenBy(recorded []api.Entry) bool {
	if len(recorded) == 0 {
		return false
	}
	last := recorded[len(recorded)-1]
	return last.ID != r.lastRecord && last.Kind == r.open.Kind && strings.HasPrefix(last.Text, r.open.Text)
}
