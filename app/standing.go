package app

import (
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// dotOf returns the state whose colour a session's dot has.
func dotOf(session api.Session) api.State {
	if needsYou(session) {
		return api.Waiting
	}
	return session.State
}

func needsYou(session api.Session) bool { return session.Attention.Level == api.NeedsYou }

// inListOrder sorts sessions by what they need, and then newest first.
func inListOrder(sessions []api.Session) []api.Session {
	sorted := make([]api.Session, 0, len(sessions))
	for _, level := range api.Levels {
		for _, session := range slices.Backward(sessions) {
			if session.Attention.Level == level {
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
