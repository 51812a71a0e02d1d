package transcript

import (
	"strings"

	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/evidence"
)

// WordsOf returns what a prompt is recognised by, in a message, a hook and a record alike.
// The numbers of its images are Claude's choice, and Claude puts backslashes into tags that look like its own.
func WordsOf(text string) evidence.Words {
	unescaped := strings.ReplaceAll(Unwrap(text), `\`, "")
	return evidence.Words(prompt.OutlineOf(WithoutChips(Unwrap(unescaped))))
}

// Evidence returns what the event says of a prompt. Its Kind is zero if it says nothing of one.
func (e Event) Evidence() evidence.Record {
	record, text := evidence.Record{ID: e.Record, Time: e.Time, Name: e.SentAs, Text: e.Text}, e.Text
	switch e.Kind {
	case Prompted:
		record.Kind, record.Text = evidence.Ran, e.Prompt
	case Enqueued:
		record.Kind = evidence.Enqueued
	case PulledBack:
		record.Kind = evidence.PulledBack
	case Command:
		record.Kind = evidence.CommandRan
	case UnknownCommand:
		record.Kind = evidence.UnknownCommand
	case Blocked:
		record.Kind, text = evidence.Blocked, e.Prompt
	case Told:
		record.Kind = evidence.Told
	default:
		return evidence.Record{}
	}
	record.Words, record.Command, record.Machine = WordsOf(text), prompt.Command(text), fromAgent(text)
	return record
}
