// Package engine is the one process per user that keeps the list of sessions and serves the API.
//
// Each group of routes is a type that holds only the parts it needs. The function open puts them together.
package engine

import (
	"context"
	"path/filepath"

	"kaiwu/engine/claude/launch"
	"kaiwu/engine/history"
	"kaiwu/engine/homedir"
	"kaiwu/engine/session"
	"kaiwu/engine/store"
)

// engine owns what has to be closed when the process ends.
type engine struct {
	database *store.Store
	library  *history.Library
	sessions *roster
	server   server
}

// open loads the home and takes over its sessions. The engine calls stop when a client stops or replaces it.
func open(ctx context.Context, home homedir.Home, own build, stop func()) (*engine, error) {
	database, saved, err := store.OpenAndLoad(ctx, filepath.Join(home.Data, "kaiwu.db"))
	if err != nil {
		return nil, err
	}
	user := setup{home: home, kaiwu: keepProgram(home, own.Program)}
	sessions := newRoster()
	services := &session.Services{
		Store: database, SettingsFile: home.SettingsFile(), Changed: sessions.announce,
		Runtimes: runtimes(user, database), NewCrew: newCrew, RunResult: launch.RunResult,
	}
	library := history.New(filepath.Join(home.Data, "search.db"), own.Version, []string{user.kaiwu, "engine", "index"})
	sessions.restore(ctx, services, saved)

	names := &names{sessions: sessions}
	conversations := &conversations{sessions: sessions, setup: user}
	plans := planner{setup: user, trusted: database}
	shells := &shells{setup: user, sessions: sessions}
	remover := remover{sessions: sessions, setup: user, shells: shells}
	resumer := &resumer{plans: plans, conversations: conversations}
	comments := comments{database: database}

	r := routes{handlers: map[string]handler{}, find: sessions.find}
	for _, group := range []routeGroup{
		processRoutes{version: own.Version, stop: stop},
		sessionRoutes{sessions: sessions},
		terminalRoutes{},
		shells,
		watchRoutes{sessions: sessions},
		names,
		creator{sessions: sessions, services: services, names: names, conversations: conversations, plans: plans, discard: remover.forget},
		resumer,
		remover,
		&sender{setup: user, comments: comments, wake: resumer.wake},
		runRoutes{sessions: sessions, setup: user, plans: plans},
		historyRoutes{library: library, sessions: sessions, conversations: conversations, setup: user},
		workspaceRoutes{comments: comments},
		comments,
		preferenceRoutes{setup: user},
		profileRoutes{setup: user},
		doctor{setup: user},
	} {
		group.register(r)
	}
	succession := &succession{
		home: home, own: own, kept: user.kaiwu, quiet: func() bool { return quiet(sessions.all()) }, stop: stop, verdicts: map[candidate]bool{},
	}
	return &engine{database: database, library: library, sessions: sessions, server: server{routes: r, succession: succession}}, nil
}

func (e *engine) close() {
	e.sessions.leave()
	e.library.Close()
	_ = e.database.Close()
}
