package scenarios

import (
	"context"
	"path/filepath"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/process"
)

func TestOnlyClaudeGetsAMessageWhateverTmuxShows(t *testing.T) {
	w := parallelWorld(t)
	w.Host = "tmux"
	s := w.Start()
	s.Attach()
	attach, err := api.Attach.Call(context.Background(), w.Client(), s.Ref())
	w.Check(err)
	socket := process.Getenv(attach.Env, "KAIWU_TMUX_SOCKET")
	tmux := func(args ...string) string { return w.Run("", "tmux", append([]string{"-S", socket}, args...)...).OK() }
	claudePane := tmux("list-panes", "-a", "-F", "#{pane_id}")

	t.Log("another pane has the focus")
	otherPane := tmux("split-window", "-t", claudePane, "-P", "-F", "#{pane_id}", "cat")
	s.Ask("past the other pane")
	equal(t, "the other pane", tmux("capture-pane", "-p", "-t", otherPane), "")

	t.Log("Claude's pane is scrolled back in copy mode")
	tmux("select-pane", "-t", claudePane)
	tmux("copy-mode", "-u", "-t", claudePane)
	s.Ask("past copy mode\nin two lines")
	equal(t, "copy mode", tmux("display-message", "-p", "-t", claudePane, "#{pane_in_mode}"), "1")
}

func TestTheUsersOwnTmuxIsNeitherReadNorDisturbed(t *testing.T) {
	w := parallelWorld(t)
	w.WriteFile(filepath.Join(w.Home, ".tmux.conf"), "set -g base-index 1\nset -g destroy-unattached on\nset -g prefix C-a\n")
	// The world's TMUX_TMPDIR makes this default server the test's own.
	h := w.Terminal("tmux", "-u", "new-session", "-s", "mine", "env PS1=ready: sh")
	h.See("ready:")
	server := func() string {
		return w.Run("", "tmux", "show-options", "-g", ";", "show-options", "-s", ";", "list-keys", ";",
			"list-panes", "-a", "-F", "#{session_name}:#{window_index}.#{pane_id}").OK()
	}
	before := server()
	contains(t, before, "prefix C-a", "mine:1.")

	s := w.Start()
	s.Ask("while nobody is attached")
	h.Type("kaiwu attach " + s.ID + "; echo left with $?\r")
	h.See("ECHO while nobody is attached")
	h.Submit("from inside my tmux")
	w.Expect("from inside my tmux")
	equal(t, "the user's server", server(), before)

	detach(h)
	h.See("left with 0")
	s.Ask("after detaching")
	s.Do("stop")
	equal(t, "the user's server", server(), before)
}
