// Package history lists, searches, reads and exports the conversations that Claude Code keeps on this machine.
// It only ever reads Claude's files, and does nothing until it is asked.
package history

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/transcript"
)

// ShortestPrefix keeps a mistyped session name from meaning some conversation.
const ShortestPrefix = 8

// Library is safe for concurrent use.
type Library struct {
	index *index
	pages pages

	mu       sync.Mutex
	listings map[string]listing // by Claude folder
}

// Conversation is one state of a transcript. It is never changed.
type Conversation struct {
	transcript.File
	transcript.About
	ClaudeDir string
}

// Scope is the conversations that a call is about.
type Scope struct {
	ClaudeDirs []string
	// Dir, if set, keeps to those that began in it or below.
	Dir string
	// Sessions maps a conversation's id to that of the session that is on it.
	Sessions map[string]string
}

// New returns a Library that keeps its index in the file at path, and builds it anew when another version of
// Kaiwu wrote it. indexer is the command that runs IndexerMain.
func New(path, version string, indexer []string) *Library {
	return &Library{index: newIndex(path, version, indexer), listings: map[string]listing{}}
}

// Close stops the indexing. What was indexed so far is kept.
func (l *Library) Close() { l.index.close() }

// List returns the conversations, and sets the index going so that it is ready for a search.
func (l *Library) List(scope Scope) api.History {
	conversations, skipped := l.look(scope)
	_, _ = l.index.want(conversations) // the list needs no index; a search reports what is wrong with it
	list := api.History{Conversations: make([]api.Conversation, len(conversations)), Skipped: skipped}
	view := scope.viewer()
	for i, c := range conversations {
		list.Conversations[i] = view(c)
	}
	return list
}

// look returns the conversations in which something was said, newest first. It reads only the files that changed.
func (l *Library) look(scope Scope) (conversations []*Conversation, skipped []api.Problem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, claudeDir := range scope.ClaudeDirs {
		var problems []api.Problem
		l.listings[claudeDir], problems = l.listings[claudeDir].refresh(claudeDir)
		conversations, skipped = append(conversations, l.listings[claudeDir].said...), append(skipped, problems...)
	}
	if len(scope.ClaudeDirs) > 1 {
		conversations = newestOfEach(conversations)
	}
	return slices.DeleteFunc(conversations, func(c *Conversation) bool { return !within(c.Dir, scope.Dir) }), skipped
}

func within(path, dir string) bool {
	if dir == "" {
		return true
	}
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}

// Find returns the conversation with this id, or the only one whose id starts so.
// Of several copies it takes the newest in the first folder that has one.
func Find(claudeDirs []string, id string) (*Conversation, error) {
	wanted := strings.ToLower(id)
	var found *Conversation
	for _, claudeDir := range claudeDirs {
		files, _ := transcript.Files(claudeDir)
		for _, file := range files {
			name := strings.ToLower(file.ID)
			switch {
			case name != wanted && (len(wanted) < ShortestPrefix || !strings.HasPrefix(name, wanted)):
			case found != nil && found.ID != file.ID:
				return nil, api.AmbiguousConversation.With(api.Args{Value: id, Choices: found.ID + ", " + file.ID})
			case found == nil || found.ClaudeDir == claudeDir && file.Modified > found.Modified:
				found = &Conversation{File: file, ClaudeDir: claudeDir}
			}
		}
	}
	if found == nil {
		return nil, api.UnknownHistory.With(api.Args{Value: id})
	}
	return At(found.ClaudeDir, found.ID, found.Path)
}

// At returns the conversation whose transcript is at path. Claude makes no file until something is said.
func At(claudeDir, id, path string) (*Conversation, error) {
	c := &Conversation{File: transcript.File{ID: id, Path: path}, ClaudeDir: claudeDir}
	info, err := os.Stat(path)
	if err == nil {
		c.Stamp = transcript.StampOf(info)
		c.About, err = transcript.Describe(c.File)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(path, err)
	}
	return c, nil
}

func unreadable(path string, err error) *api.Problem {
	return api.TranscriptUnreadable.With(api.Args{Path: path, Detail: cmp.Or(errors.Unwrap(err), err).Error()})
}

// viewer returns a function that adds to a conversation what its transcript does not say.
func (s Scope) viewer() func(*Conversation) api.Conversation {
	holders, missing := map[string]int{}, map[string]bool{}
	for _, claudeDir := range s.ClaudeDirs {
		for _, claude := range status.Running(claudeDir) {
			holders[claude.Conversation] = claude.PID
		}
	}
	return func(c *Conversation) api.Conversation {
		if _, known := missing[c.Dir]; !known {
			_, err := os.Stat(c.Dir)
			missing[c.Dir] = err != nil
		}
		return api.Conversation{
			ID: c.ID, Dir: c.Dir, DirMissing: missing[c.Dir], Title: c.Title, Updated: c.Updated, Bytes: c.Size,
			OpenIn: holders[c.ID], Session: s.Sessions[c.ID],
		}
	}
}
