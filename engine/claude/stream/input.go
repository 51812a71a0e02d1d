package stream

import (
	"encoding/json"
	"strings"
	"unicode"

	"kaiwu/engine/claude/permission"
	"kaiwu/engine/claude/prompt"
)

// Prepare returns the text to send for a message: no control bytes but line breaks and tabs.
// With literal, a leading /name is kept from being a command, in the same way as in a terminal.
func Prepare(text string, literal bool) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	switch {
	case prompt.Command(text) == "":
		return text
	case literal:
		return `\` + strings.TrimSpace(text)
	}
	return strings.TrimSpace(text)
}

// UserLine is the line that sends a message, which counts as typed by a person. Claude never runs one id twice.
func UserLine(id, text string, images ...Image) []byte {
	type source struct {
		Type string `json:"type"`
		Image
	}
	type block struct {
		Type   string `json:"type"`
		Text   string `json:"text,omitempty"`
		Source source `json:"source,omitzero"`
	}
	var blocks []block
	for _, image := range images {
		blocks = append(blocks, block{Type: "image", Source: source{"base64", image}})
	}
	// Claude joins messages that waited together into one text, unless they come as blocks.
	content, _ := json.Marshal(append(blocks, block{Type: "text", Text: text}))
	if prompt.Command(text) != "" {
		content = quote(text)
	}
	return lineOf(`{"type":"user","origin":{"kind":"human"},"parent_tool_use_id":null,"uuid":`, quote(id), `,"message":{"role":"user","content":`, content, `}}`)
}

// Image is a picture in a user's message.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Decision is the line that answers an Asked event.
func Decision(request string, decision json.RawMessage) []byte {
	return lineOf(`{"type":"control_response","response":{"subtype":"success","request_id":`, quote(request), `,"response":`, decision, `}}`)
}

// Outcome is the line that answers an Elicited event.
func Outcome(request string, outcome permission.Outcome) []byte {
	data, _ := json.Marshal(outcome)
	return Decision(request, data)
}

// Refusal is the line that answers an AskedOther event.
func Refusal(request string) []byte {
	return lineOf(`{"type":"control_response","response":{"subtype":"error","request_id":`, quote(request), `,"error":`, quote("Kaiwu does not support this request"), `}}`)
}

// lineOf puts two JSON values into their frame.
func lineOf(start string, first []byte, middle string, second []byte, end string) []byte {
	return []byte(start + string(first) + middle + string(second) + end + "\n")
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

// RewindCommand is a command that Claude has only in its terminal. Without one, a program asks with Rewind.
const RewindCommand = "/rewind"
