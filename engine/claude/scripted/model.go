// Package scripted is a model that follows a script, for a real Claude Code to talk to.
// The live check, the tests and the demo use it.
package scripted

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Model is a scripted Messages API on loopback. What it received is the ground truth of a test or a live check.
type Model struct {
	server *http.Server
	url    string
	script func(Prompt) string

	mu      sync.Mutex
	prompts []Prompt
	arrived chan struct{} // closed and replaced at every request
	gates   map[string]chan struct{}
	calls   int
	quota   Quota
	// unanswered holds the texts of the last request at each point of each conversation.
	unanswered map[string][]string
}

// Prompt is one request of a conversation: what Claude added since the model last spoke.
type Prompt struct {
	// Texts are the user's messages, one each, without the words that Claude puts around them.
	// Those that were steered into a running turn are included.
	Texts []string
	// ToolResults are the results of the model's last tool calls.
	ToolResults []string
	Model       string
	Effort      string
	// ThinkingBudget is 0 unless the request sets one.
	ThinkingBudget int
	// ThinkingDisplay is "summarized" if Claude asks to be shown the thinking.
	ThinkingDisplay string
	// Images counts those that came with the user's messages.
	Images int
	// System is the system prompt, and Tools are the names of those on offer.
	System string
	Tools  []string
	// PlanFile is where Claude wants the plan written, once it has been in plan mode.
	PlanFile string
	Time     time.Time
}

// LastText returns the newest of the user's messages, or "" if there is none.
func (p Prompt) LastText() string {
	if len(p.Texts) == 0 {
		return ""
	}
	return p.Texts[len(p.Texts)-1]
}

// Start serves on a free port of loopback, and asks script for the steps of each reply. Close it when done.
func Start(script func(Prompt) string) (*Model, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	model := &Model{
		url:        "http://" + listener.Addr().String(),
		script:     script,
		arrived:    make(chan struct{}),
		gates:      map[string]chan struct{}{},
		unanswered: map[string][]string{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", model.serve)
	mux.HandleFunc("POST "+settingsPath+"/v1/messages", model.serve)
	model.server = &http.Server{Handler: mux}
	go func() { _ = model.server.Serve(listener) }() // it ends with Close
	return model, nil
}

// URL is the value for ANTHROPIC_BASE_URL.
func (m *Model) URL() string { return m.url }

// Close ends the server and every reply under way.
func (m *Model) Close() { _ = m.server.Close() }

// Prompts returns the requests so far, and a channel that closes at the next one.
func (m *Model) Prompts() ([]Prompt, <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts), m.arrived
}

// Open lets replies go on that wait, or will wait, at "@gate name".
func (m *Model) Open(name string) { close(m.gate(name)) }

func (m *Model) gate(name string) chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.gates[name] == nil {
		m.gates[name] = make(chan struct{})
	}
	return m.gates[name]
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	received := time.Now()
	var request messagesRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	prompt := request.prompt(received)
	errandReply, errand := request.errand(prompt)
	script := m.script(prompt)

	m.mu.Lock()
	m.calls++
	out := &reply{w: w, id: fmt.Sprintf("%d_%d", received.UnixNano(), m.calls), model: request.Model}
	limited := m.quota.report(w.Header(), received)
	if !errand {
		prompt.Texts = m.withoutHistory(request.position(), prompt.Texts, limited || strings.Contains(script, "@fail "))
		m.prompts = append(m.prompts, prompt)
		close(m.arrived)
		m.arrived = make(chan struct{})
	}
	m.mu.Unlock()

	switch {
	case limited:
		out.refuse(http.StatusTooManyRequests, "rate_limit_error")
	case errand:
		out.say(errandReply)
		out.finish()
	default:
		m.play(r.Context(), out, script)
	}
}

// withoutHistory leaves out messages that an earlier request brought and that got no reply, as after
// an API error: Claude repeats them as history. A request with nothing new counts as sent again,
// unless its script fails, which makes Claude try several times.
func (m *Model) withoutHistory(position string, texts []string, fails bool) []string {
	earlier := m.unanswered[position]
	m.unanswered[position] = texts
	if fails && slices.Equal(texts, earlier) {
		return nil
	}
	// The last of the earlier ones may be missing: Claude takes back a message whose turn is interrupted before a reply.
	for _, history := range [][]string{earlier, earlier[:max(len(earlier)-1, 0)]} {
		if len(texts) > len(history) && slices.Equal(texts[:len(history)], history) && !slices.Equal(texts, earlier) {
			return texts[len(history):]
		}
	}
	return texts
}

// Texts returns every message of the user's that has arrived, in order.
func (m *Model) Texts() []string {
	prompts, _ := m.Prompts()
	var texts []string
	for _, prompt := range prompts {
		texts = append(texts, prompt.Texts...)
	}
	return texts
}
