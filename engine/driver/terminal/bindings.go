package terminal

import (
	"bytes"
	"context"
	"log/slog"
	"maps"
	"os"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/filewatch"
	"kaiwu/engine/claude/keymap"
)

// What is said when the user's bindings leave Kaiwu no key.
const (
	noKeyForAction api.Code = "keys.no_key"
	editingKeyGone api.Code = "keys.editing_key_gone"
)

// bindings follows the user's keybindings.json, as Claude does.
type bindings struct {
	content []byte
	// keys is nil until the file has been read.
	keys    keymap.Keymap
	problem *api.Problem
	// settled is when Claude is sure to have these keys too.
	settled time.Time
	watched bool
}

func (b *bindings) read(path string, claudeStarted time.Time) {
	content, _ := os.ReadFile(path) // without it, Claude has its defaults too
	if b.keys != nil && bytes.Equal(content, b.content) {
		return
	}
	keys, problem := keymap.Parse(path, content)
	if b.keys != nil && !maps.Equal(keys, b.keys) {
		b.settled = time.Now().Add(keymap.ReloadTime)
	} else if file, err := os.Stat(path); b.keys == nil && err == nil && file.ModTime().After(claudeStarted) {
		b.settled = time.Now().Add(keymap.ReloadTime - max(time.Since(file.ModTime()), 0))
	}
	b.content, b.keys, b.problem = content, keys, problem
}

func (c *claude) readBindings() {
	c.box.bindings.read(keymap.Path(c.handle.ClaudeDir), c.handle.Started)
}

func (c *claude) watchBindings() {
	if c.box.bindings.watched {
		return
	}
	c.box.bindings.watched = true
	if stop, err := filewatch.Watch(keymap.Path(c.handle.ClaudeDir), func() { go c.update(c.readBindings) }); err != nil {
		slog.Warn("watching Claude's key bindings, which are still read before each write", "session", c.session, "error", err)
	} else {
		context.AfterFunc(c.ctx, stop)
	}
	c.readBindings()
}

// settledKeys returns the keys that Claude has. Just after an edit it may have the old or the new ones, so that is waited out.
func (c *claude) settledKeys(ctx context.Context) (keymap.Keymap, error) {
	for {
		now := look(c, func() bindings { c.readBindings(); return c.box.bindings })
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

// need fails unless each action has a key. Work asks before its first write, so that it never has to stop halfway.
func (h *hand) need(actions ...keymap.Action) error {
	action, missing := h.keymap.Missing(actions...)
	if !missing {
		return nil
	}
	args := api.Args{Value: string(action), Path: keymap.Path(h.c.handle.ClaudeDir)}
	if action.Bindable() {
		return noKeyForAction.With(args)
	}
	return editingKeyGone.With(args)
}

func lacksKey(err error) bool { return noKeyForAction.Is(err) || editingKeyGone.Is(err) }
