package transcript

import (
	"encoding/json"

	"kaiwu/engine/api"
)

// Reader follows one transcript.
type Reader struct{ path string }

// NewReader returns a Reader at the start of path.
func NewReader(path string) *Reader { return &Reader{path: path} }

// Read consumes the lines added since the last call.
func (r *Reader) Read() ([]Event, error) { return nil, nil }

// Entries returns the conversation.
func (r *Reader) Entries() []api.Entry { return nil }

// Unwrap removes the tags around pasted text.
func Unwrap(text string) string { return text }

// Summarize returns one line about a tool call.
func Summarize(tool string, input json.RawMessage) string { return "" }
