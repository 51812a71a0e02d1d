package claudetest

import (
	"encoding/json"
	"slices"

	"kaiwu/engine/api"
)

// Session drives one session through the kaiwu command.
type Session struct {
	ID string
	w  *World
}

// Session returns the driver for a session that exists.
func (w *World) Session(id string) *Session { return &Session{ID: id, w: w} }

// Sessions returns what `kaiwu ls` lists.
func (w *World) Sessions() []api.Session {
	w.t.Helper()
	var sessions []api.Session
	w.Check(json.Unmarshal([]byte(w.Kaiwu("ls", "--json")), &sessions))
	return sessions
}

// TryNew runs `kaiwu new` with the world's runtime and host, in the default permission mode unless args name another.
func (w *World) TryNew(args ...string) Result {
	fixed := []string{"new", "--runtime", string(w.Runtime), "--mode", string(api.ModeDefault)}
	if w.Runtime == api.Terminal {
		fixed = append(fixed, "--host", w.Host)
	}
	return w.Try(append(fixed, args...)...)
}

// New starts a session, in the project folder unless args name another, and does not wait for it.
func (w *World) New(args ...string) *Session {
	w.t.Helper()
	return w.Session(w.TryNew(args...).OK())
}

// Start is New, and waits until Claude is ready.
func (w *World) Start(args ...string) *Session {
	w.t.Helper()
	session := w.New(args...)
	session.Idle()
	return session
}

// Ref names the session in calls to the engine.
func (s *Session) Ref() api.Ref { return api.Ref{Session: s.ID} }

// Try runs `kaiwu COMMAND ID ARGS`, which may fail.
func (s *Session) Try(command string, args ...string) Result {
	return s.w.Try(append([]string{command, s.ID}, args...)...)
}

// Do runs `kaiwu COMMAND ID ARGS`, which must succeed, and returns its output.
func (s *Session) Do(command string, args ...string) string {
	s.w.t.Helper()
	return s.Try(command, args...).OK()
}

// Queue runs `kaiwu queue ACTION ID ARGS`, which must succeed, and returns its output.
func (s *Session) Queue(action string, args ...string) string {
	s.w.t.Helper()
	return s.w.Kaiwu(append([]string{"queue", action, s.ID}, args...)...)
}

// Show returns what `kaiwu show` prints.
func (s *Session) Show() api.Session {
	s.w.t.Helper()
	var session api.Session
	s.w.Check(json.Unmarshal([]byte(s.Do("show", "--json")), &session))
	return session
}

// Send sends a message and returns its id.
func (s *Session) Send(text string, flags ...string) string {
	s.w.t.Helper()
	const longestArgument = 100_000 // Linux allows 128 KiB
	if len(text) > longestArgument {
		return s.w.Run(text, "kaiwu", slices.Concat([]string{"send", s.ID}, flags, []string{"-"})...).OK()
	}
	return s.Do("send", append(flags, "--", text)...)
}

// Begin sends a message and checks that it, and nothing else, reaches the model.
func (s *Session) Begin(text string, flags ...string) {
	s.w.t.Helper()
	s.Send(text, flags...)
	s.w.Expect(text)
}

// Ask is Begin, and waits for the turn to end.
func (s *Session) Ask(text string, flags ...string) {
	s.w.t.Helper()
	s.Begin(text, flags...)
	s.Idle()
}

// Work begins a turn that says a line, runs until Model.Open(gate), and then takes the steps. It returns the prompt.
func (s *Session) Work(gate string, steps ...string) string {
	s.w.t.Helper()
	prompt := Steps(append([]string{"@say working on " + gate, "@gate " + gate}, steps...)...)
	s.Begin(prompt)
	s.Await("the turn to run", func(now api.Session) bool { return now.State == api.Busy && len(now.Pending) == 0 })
	s.Entry(api.AssistantEntry, "working on "+gate)
	return prompt
}

// Answer answers a request.
func (s *Session) Answer(request api.Request, option string, flags ...string) {
	s.w.t.Helper()
	s.Do("answer", append([]string{option, "--request", request.ID}, flags...)...)
}

// Claude returns Claude's process.
func (s *Session) Claude() Process {
	s.w.t.Helper()
	return s.w.Process(s.Show().PID)
}

// Attach seats a human at `kaiwu attach`.
func (s *Session) Attach() *Human {
	s.w.t.Helper()
	human := s.w.Terminal("kaiwu", "attach", s.ID)
	human.SeeClaude()
	return human
}
