package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
)

const (
	sessionIDLength = 5
	longestName     = 80
)

// names keeps the sessions' ids and names apart. Commands take either, so no name may be another session's id.
//
// A word is reserved from the moment it is found free until the roster shows a session with it. That way the
// slow part, storing or starting the session, needs no lock.
type names struct {
	sessions *roster

	mu       sync.Mutex
	reserved []string
}

func (n *names) register(r routes) { action(r, api.Rename, n.rename) }

// reserve reports whether the word was free. The id and name of except, which may be nil, count as free.
func (n *names) reserve(word string, except *session.Session) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	has := func(s *session.Session) bool { return s != except && (s.View().ID == word || s.View().Name == word) }
	if slices.Contains(n.reserved, word) || slices.ContainsFunc(n.sessions.all(), has) {
		return false
	}
	n.reserved = append(n.reserved, word)
	return true
}

func (n *names) release(words ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.reserved = slices.DeleteFunc(n.reserved, func(word string) bool { return slices.Contains(words, word) })
}

// reserveNew reserves an id and a name for a new session. Without a wish, the name is the folder's, numbered if need be.
func (n *names) reserveNew(wish, dir string) (id, name string, err error) {
	if name = wish; name == "" {
		base := strings.Join(strings.FieldsFunc(filepath.Base(dir), unicode.IsControl), " ")
		name = base
		for number := 2; !n.reserve(name, nil); number++ {
			name = base + "-" + strconv.Itoa(number)
		}
	} else if err := n.reserveName(name, nil); err != nil {
		return "", "", err
	}
	for {
		if id := api.NewID("", sessionIDLength); n.reserve(id, nil) {
			return id, name, nil
		}
	}
}

func (n *names) reserveName(name string, of *session.Session) error {
	switch {
	case name == "" || utf8.RuneCountInString(name) > longestName || strings.ContainsFunc(name, unicode.IsControl):
		return api.BadName.With(api.Args{Limit: longestName})
	case !n.reserve(name, of):
		return api.NameTaken.With(api.Args{Name: name})
	}
	return nil
}

func (n *names) rename(_ context.Context, s *session.Session, in api.RenameSession) error {
	name := strings.TrimSpace(in.Name)
	if err := n.reserveName(name, s); err != nil {
		return err
	}
	defer n.release(name)
	return s.Rename(name)
}
