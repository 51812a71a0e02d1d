package terminal

import (
	"bytes"
	"context"
	"log/slog"
	"maps"
	"os"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/internal/filewatch"
)

// bindings follows the file with the user's key bindings, as Claude does.
type bindings struct {
	guard         *guard
	path          string
	claudeStarted time.Time

	content []byte
	// keys is nil until the file has been read.
	keys    keymap.Keymap
	problem *api.Problem
	// settled is when Claude is sure to have these keys too.
	settled time.Time
}

func (b *bindings) watch() {
	if stop, err := filewatch.Watch(b.path, func() { b.guard.wake(b.read) }); err != nil {
		slog.Warn("watching Claude's key bindings, which are still read before each write", "path", b.path, "error", err)
	} else {
		context.AfterFunc(b.guard.life, stop)
	}
	b.read()
}

func (b *bindings) read() {
	content, _ := os.ReadFile(b.path) // without the file, Claude has its defaults too
	if b.keys != nil && bytes.Equal(content, b.content) {
		return
	}
	keys, problem := keymap.Parse(b.path, content)
	if b.keys != nil && !maps.Equal(keys, b.keys) {
		b.settled = time.Now().Add(keymap.ReloadTime)
	} else if file, err := os.Stat(b.path); b.keys == nil && err == nil && file.ModTime().After(b.claudeStarted) {
		b.settled = time.Now().Add(keymap.ReloadTime - max(time.Since(file.ModTime()), 0))
	}
	b.content, b.keys, b.problem = content, keys, problem
}

// settledKeys is called outside the lock, and returns the keys that Claude has.
// Just after an edit Claude may have the old keys or the new ones, so that time is waited out.
func (b *bindings) settledKeys(ctx context.Context) (keymap.Keymap, error) {
	for {
		now := look(b.guard, func() bindings { b.read(); return *b })
		if !time.Now().Before(now.settled) {
			return now.keys, nil
		}
		select {
		case <-time.After(time.Until(now.settled)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
