package app

import (
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/app/cards"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

var groups = []string{"group.needs_you", "group.working", "group.idle", "group.stopped"}

func groupOf(session api.Session) int {
	switch {
	case needsYou(session):
		return 0
	case session.State == api.Busy || session.State == api.Starting:
		return 1
	case session.State == api.Idle:
		return 2
	}
	return 3
}

func stateOf(screen *ui.Screen, session api.Session) string {
	if cards.Limited(session) {
		return screen.Say("limit_state")
	}
	return screen.Words.State(session.State)
}

func dotOf(session api.Session) api.State {
	if needsYou(session) {
		return api.Waiting
	}
	return session.State
}

// needsYou is true for a request, a usage limit, and a message that will not move by itself.
func needsYou(session api.Session) bool {
	return session.State == api.Waiting || cards.Limited(session) || session.State.Live() && slices.ContainsFunc(session.Pending, func(message api.Pending) bool {
		return message.State == api.Undelivered || message.State == api.Unconfirmed || message.Reason == api.ForConversation
	})
}

// inListOrder sorts sessions by what they need, and then newest first.
func inListOrder(sessions []api.Session) []api.Session {
	sorted := make([]api.Session, 0, len(sessions))
	for group := range groups {
		for _, session := range slices.Backward(sessions) {
			if groupOf(session) == group {
				sorted = append(sorted, session)
			}
		}
	}
	return sorted
}

// placeOf names a session's project, and what tells it from others of that name: the folder above, or its worktree's branch.
func placeOf(session api.Session) (project, detail string) {
	if session.Worktree == nil {
		return filepath.Base(session.Dir), ui.ShortPath(filepath.Dir(session.Dir))
	}
	repository := strings.TrimSuffix(session.Worktree.Repository, ".git")
	return filepath.Base(repository), session.Worktree.Branch
}
