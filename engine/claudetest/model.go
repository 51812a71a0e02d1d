// Package claudetest runs the real Claude Code against a scripted model, for tests and the demo.
package claudetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Model is a scripted Messages API on loopback. What it received is the ground truth of a test.
type Model struct {
	server *httptest.Server

	mu      sync.Mutex
	prompts []Prompt
	arrived chan struct{} // closed and replaced at every request
	gates   map[string]chan struct{}
	calls   int
}

// Prompt is one request of a conversation: what Claude added since the model last spoke.
type Prompt struct {
	// Texts are the user's words, without the reminders that Claude puts around them.
	Texts []string
	// ToolResults are the results of the model's last tool calls.
	ToolResults []string
	Model       string
	Effort      string
	Time        time.Time
}

// NewModel starts a server. Close it when done.
func NewModel() *Model {
	model := &Model{arrived: make(chan struct{}), gates: map[string]chan struct{}{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", model.serve)
	model.server = httptest.NewServer(mux)
	return model
}

// URL is the value for ANTHROPIC_BASE_URL.
func (m *Model) URL() string { return m.server.URL }

// Close ends the server and every reply under way.
func (m *Model) Close() {
	m.server.CloseClientConnections()
	m.server.Close()
}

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
	// Requests without tools are Claude's own errands, such as naming the session.
	errand := len(request.Tools) == 0

	m.mu.Lock()
	m.calls++
	out := &reply{w: w, id: fmt.Sprintf("%d_%d", received.UnixNano(), m.calls), model: request.Model}
	if !errand {
		m.prompts = append(m.prompts, prompt)
		close(m.arrived)
		m.arrived = make(chan struct{})
	}
	m.mu.Unlock()

	if errand {
		out.say(`{"title":"Scripted session"}`)
		out.finish()
		return
	}
	m.play(r.Context(), out, prompt)
}

type messagesRequest struct {
	Model    string            `json:"model"`
	Tools    []json.RawMessage `json:"tools"`
	Messages []struct {
		Role    string `json:"role"`
		Content blocks `json:"content"`
	} `json:"messages"`
	OutputConfig struct {
		Effort string `json:"effort"`
	} `json:"output_config"`
}

type block struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Content blocks `json:"content"`
}

// blocks is content, which the API takes as a list or as one string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(b))
}

func (r messagesRequest) prompt(received time.Time) Prompt {
	prompt := Prompt{Model: r.Model, Effort: r.OutputConfig.Effort, Time: received}
	for _, message := range r.Messages {
		if message.Role == "assistant" {
			prompt.Texts, prompt.ToolResults = nil, nil
		}
		if message.Role != "user" {
			continue
		}
		for _, part := range message.Content {
			if part.Type == "text" && !strings.HasPrefix(part.Text, "<system-reminder>") {
				prompt.Texts = append(prompt.Texts, part.Text)
			}
			for _, result := range part.Content {
				prompt.ToolResults = append(prompt.ToolResults, result.Text)
			}
		}
	}
	return prompt
}
