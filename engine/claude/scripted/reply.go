package scripted

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
)

// reply writes one streamed answer of the Messages API.
type reply struct {
	w         http.ResponseWriter
	id, model string

	begun, inText, usedTool bool
	index                   int
}

func (r *reply) say(text string) {
	if !r.inText {
		r.openBlock(`{"type":"text","text":""}`)
		r.inText = true
	}
	r.delta(`{"type":"text_delta","text":` + Quote(text) + `}`)
}

func (r *reply) callTool(name, input string) {
	r.beginTool(name, input)
	r.closeBlock()
	r.usedTool = true
}

func (r *reply) beginTool(name, input string) {
	r.closeText()
	r.openBlock(fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s_%d","name":%s,"input":{}}`, r.id, r.index, Quote(name)))
	r.delta(`{"type":"input_json_delta","partial_json":` + Quote(input) + `}`)
}

func (r *reply) finish() {
	r.closeText()
	reason := "end_turn"
	if r.usedTool {
		reason = "tool_use"
	}
	r.event("message_delta", `,"delta":{"stop_reason":"`+reason+`"},"usage":{"output_tokens":10}`)
	r.event("message_stop", "")
}

func (r *reply) fail(status int, final bool) {
	// With the quota's headers, Claude would take any 429 for the subscription's limit.
	maps.DeleteFunc(r.w.Header(), func(name string, _ []string) bool { return strings.HasPrefix(strings.ToLower(name), quotaHeader) })
	if final {
		r.w.Header().Set("X-Should-Retry", "false")
	}
	r.refuse(status, "invalid_request_error")
}

func (r *reply) refuse(status int, kind string) {
	r.w.Header().Set("Content-Type", "application/json")
	r.w.WriteHeader(status)
	fmt.Fprint(r.w, `{"type":"error","error":{"type":`+Quote(kind)+`,"message":"scripted failure"}}`)
}

func (r *reply) openBlock(block string) {
	if !r.begun {
		r.begun = true
		r.w.Header().Set("Content-Type", "text/event-stream")
		r.event("message_start", `,"message":{"id":"msg_`+r.id+`","type":"message","role":"assistant","model":`+
			Quote(r.model)+`,"content":[],"usage":{"input_tokens":100,"output_tokens":1}}`)
	}
	r.event("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, r.index, block))
}

func (r *reply) delta(delta string) {
	r.event("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":%s`, r.index, delta))
}

func (r *reply) closeText() {
	if r.inText {
		r.inText = false
		r.closeBlock()
	}
}

func (r *reply) closeBlock() {
	r.event("content_block_stop", fmt.Sprintf(`,"index":%d`, r.index))
	r.index++
}

func (r *reply) event(kind, fields string) {
	fmt.Fprintf(r.w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
	_ = http.NewResponseController(r.w).Flush() // Claude hangs up when it is interrupted
}

// Quote returns text as a JSON string, for the input of a tool.
func Quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
