package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"kaiwu/engine/api"
)

// record is one line of a transcript.
type record struct {
	Type          string `json:"type"`
	Subtype       string `json:"subtype"`
	UUID          string `json:"uuid"`
	Parent        string `json:"parentUuid"`
	LogicalParent string `json:"logicalParentUuid"`
	Timestamp     string `json:"timestamp"`
	Sidechain     bool   `json:"isSidechain"`

	Message struct {
		ID      string  `json:"id"`
		Model   string  `json:"model"`
		Content content `json:"content"`
		Stop    string  `json:"stop_reason"`
		Usage   tokens  `json:"usage"`
	} `json:"message"`
	Origin       origin `json:"origin"`
	PromptSource string `json:"promptSource"`
	TurnOrigin   string `json:"turnOrigin"`
	// Merged has the ids of the messages that waited together with the one that gives the record its id.
	Merged         []string   `json:"mergedSendUuids"`
	CutOff         bool       `json:"isAbortedMidStream"`
	Meta           bool       `json:"isMeta"`
	CompactSummary bool       `json:"isCompactSummary"`
	APIError       bool       `json:"isApiErrorMessage"`
	ErrorKind      string     `json:"error"`
	Mode           api.Mode   `json:"permissionMode"`
	Effort         api.Effort `json:"effort"`
	Cost           float64    `json:"totalCostUSD"`

	// Content is the text of a system record or queue operation.
	Content   content `json:"content"`
	Operation string  `json:"operation"`
	Reason    string  `json:"reason"`

	Attachment struct {
		Type   string  `json:"type"`
		Prompt content `json:"prompt"`
		SentAs string  `json:"source_uuid"`
		Mode   string  `json:"commandMode"`
		Origin origin  `json:"origin"`
		Meta   bool    `json:"isMeta"`
	} `json:"attachment"`
}

type origin struct {
	Kind string `json:"kind"`
}

func (o origin) human() bool   { return o.Kind == "human" }
func (o origin) machine() bool { return o.Kind != "" && !o.human() }

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   content         `json:"content"`
	Failed    bool            `json:"is_error"`
}

// content is written as a list of blocks or as one string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return decodeLeniently(data, (*[]block)(c))
}

func (c content) text() string {
	var parts []string
	for _, part := range c {
		if part.Type == "text" {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// parse reports false for a line that is corrupt or says nothing of the lead.
func parse(line []byte) (*record, bool) {
	r, ok := parseAny(line)
	return r, ok && !r.Sidechain
}

// parseAny also takes the lines of other agents.
func parseAny(line []byte) (*record, bool) {
	// These copy whole requests, and make up most of a file's bytes.
	if bytes.HasPrefix(line, []byte(`{"type":"api-request`)) {
		return nil, false
	}
	r := new(record)
	err := decodeLeniently(bytes.TrimPrefix(line, []byte("\uFEFF")), r)
	return r, err == nil
}

// decodeLeniently keeps the rest of a value when a field has changed its type.
func decodeLeniently[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}
