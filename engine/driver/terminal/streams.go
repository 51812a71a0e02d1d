package terminal

import (
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/transcript"
)

// mostLines bounds a reply's line numbers, which come from outside.
const mostLines = 1 << 20

// streams shows replies line by line until the transcript has them. Hooks and records
// arrive in either order and share no id, so they are matched by their text.
type streams struct {
	open []*stream
	// recorded are the latest replies in the transcript, and closed the streams that they replaced.
	recorded []prompt.Outline
	closed   []string
	// promptUnrecorded hides new replies for the moment, so that none shows before its prompt.
	promptUnrecorded bool
}

type stream struct {
	id     string
	lines  []string
	began  time.Time
	hidden bool
}

func (s *stream) text() string { return strings.TrimSpace(strings.Join(s.lines, "")) }

func (s *stream) isOf(reply prompt.Outline) bool {
	own := prompt.OutlineOf(s.text())
	return own != "" && (own.Begins(reply) || reply.Begins(own))
}

func (s *streams) reset() { *s = streams{} }

func (s *streams) expectPrompt() { s.promptUnrecorded, s.recorded = true, nil }

func (s *streams) add(event hooks.Event) {
	if slices.Contains(s.closed, event.MessageID) || event.Index < 0 || event.Index > mostLines {
		return
	}
	i := slices.IndexFunc(s.open, func(open *stream) bool { return open.id == event.MessageID })
	if i < 0 {
		i, s.open = len(s.open), append(s.open, &stream{id: event.MessageID, began: time.Now(), hidden: s.promptUnrecorded})
	}
	open := s.open[i]
	open.lines = append(open.lines, make([]string, max(0, event.Index+1-len(open.lines)))...)
	open.lines[event.Index] = event.Delta
	s.closeRecorded()
}

// complete takes the whole of a turn's last reply, whose last line may still be on its way.
func (s *streams) complete(reply string) {
	whole := prompt.OutlineOf(reply)
	if n := len(s.open); n > 0 && whole != "" && s.open[n-1].isOf(whole) {
		last := s.open[n-1]
		s.close(last)
		s.open = append(s.open, &stream{id: last.id, lines: []string{reply}, began: last.began, hidden: last.hidden})
	}
}

func (s *streams) record(event transcript.Event) {
	switch event.Kind {
	case transcript.Replied:
		s.recorded = append(lastOf(s.recorded), prompt.OutlineOf(event.Text))
		s.closeRecorded()
	case transcript.Interrupted, transcript.TurnEnded, transcript.Prompted, transcript.Woken:
		// What began before this and is still not recorded never will be: it was cut off or retried.
		for _, open := range slices.Clone(s.open) {
			if open.began.Before(event.Time) {
				s.close(open)
			}
		}
	}
	switch event.Kind {
	case transcript.Prompted, transcript.Woken, transcript.Enqueued, transcript.Command, transcript.Blocked:
		s.promptUnrecorded = false
		for _, open := range s.open {
			open.hidden = false
		}
	}
}

func (s *streams) closeRecorded() {
	for _, open := range slices.Clone(s.open) {
		if slices.ContainsFunc(s.recorded, open.isOf) {
			s.close(open)
		}
	}
}

func (s *streams) close(done *stream) {
	s.open = slices.DeleteFunc(s.open, func(open *stream) bool { return open == done })
	s.closed = append(lastOf(s.closed), done.id)
}

// lastOf keeps a list of recent things short.
func lastOf[T any](list []T) []T { return list[max(0, len(list)-16):] }

func (s *streams) entries() []api.Entry {
	var entries []api.Entry
	for _, open := range s.open {
		if text := open.text(); text != "" && !open.hidden {
			entries = append(entries, api.Entry{ID: open.id, Kind: api.AssistantEntry, Text: text, Time: open.began, Streaming: true})
		}
	}
	return entries
}
