package engine

import (
	"path/filepath"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/history"
	"kaiwu/engine/session"
)

// conversations knows where Claude's conversations are kept, and keeps each from getting a second Claude.
type conversations struct {
	sessions *roster
	setup    setup
	// opening is locked, by a conversation's id, while a Claude starts on it.
	opening locks
}

// open runs start, which starts a Claude on the conversation, unless another Claude has that open. The Claude of own,
// which may be nil, does not count. Only those who want the same conversation wait for each other.
func (c *conversations) open(claudeDir, conversation string, own *session.Session, start func() error) error {
	if conversation != "" {
		defer c.opening.lock(conversation)()
	}
	if err := c.checkNotOpen(claudeDir, conversation, own); err != nil {
		return err
	}
	return start()
}

// checkNotOpen fails if any Claude but that of own has the conversation open, whether or not Kaiwu started it.
func (c *conversations) checkNotOpen(claudeDir, conversation string, own *session.Session) error {
	if conversation == "" {
		return nil
	}
	ownPID := 0
	for _, s := range c.sessions.all() {
		if view := s.View(); s == own {
			ownPID = view.PID
		} else if view.State.Live() && view.ClaudeSession == conversation {
			return api.ConversationOpen.With(api.Args{PID: view.PID})
		}
	}
	if holder := status.Holder(claudeDir, conversation, ownPID); holder != 0 {
		return api.ConversationOpen.With(api.Args{PID: holder})
	}
	return nil
}

// scope lists the Claude folders to look in: the caller's first, then those of the profiles and the sessions.
func (c *conversations) scope(in api.HistoryScope) history.Scope {
	scope := history.Scope{ClaudeDirs: []string{launch.ClaudeDir(in.Env)}, Dir: in.Dir, Sessions: map[string]string{}}
	if resolved, err := filepath.EvalSymlinks(in.Dir); err == nil && in.Dir != "" { // as Claude records it
		scope.Dir = resolved
	}
	include := func(claudeDir string) {
		if claudeDir != "" && !slices.Contains(scope.ClaudeDirs, claudeDir) {
			scope.ClaudeDirs = append(scope.ClaudeDirs, claudeDir)
		}
	}
	profiles, _ := c.setup.profiles(in.Caller).List() // a damaged file is reported where a profile is used
	for _, profile := range profiles {
		include(profile.ClaudeDir)
	}
	for _, s := range c.sessions.all() {
		record := s.Record()
		include(record.ClaudeDir)
		if scope.Sessions[record.Conversation] == "" || s.View().State.Live() {
			scope.Sessions[record.Conversation] = record.ID
		}
	}
	return scope
}
