package engine

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"kaiwu/engine/api"
	"kaiwu/engine/session"
)

const (
	idLength    = 4
	longestName = 80
)

// taken reports whether word is the id or name of a session other than except.
func (e *engine) taken(word string, except *session.Session) bool {
	sessions, _ := e.list()
	return slices.ContainsFunc(sessions, func(s *session.Session) bool {
		return s != except && (s.View().ID == word || s.View().Name == word)
	})
}

func (e *engine) newID() string {
	for {
		if id := strings.ToLower(rand.Text()[:idLength]); !e.taken(id, nil) {
			return id
		}
	}
}

// nameFor returns the folder's name, numbered if another session has it.
func (e *engine) nameFor(dir string) string {
	base := strings.Join(strings.FieldsFunc(filepath.Base(dir), unicode.IsControl), " ")
	name := base
	for n := 2; e.taken(name, nil); n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	return name
}

func (e *engine) checkName(name string, of *session.Session) error {
	switch {
	case name == "" || utf8.RuneCountInString(name) > longestName || strings.ContainsFunc(name, unicode.IsControl):
		return api.BadName.With(api.Args{Count: longestName})
	case e.taken(name, of):
		return api.NameTaken.With(api.Args{Name: name})
	}
	return nil
}

func (e *engine) rename(_ context.Context, s *session.Session, in api.RenameSession) error {
	e.starting.Lock()
	defer e.starting.Unlock()
	name := strings.TrimSpace(in.Name)
	if err := e.checkName(name, s); err != nil {
		return err
	}
	return s.Rename(name)
}
