package scenarios

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start("--name", "taken")
	s.Ask("hello")
	before := s.Show()

	t.Log("sessions")
	fails(t, w.TryNew(w.Path("no-such-folder")), api.FolderMissing, "no-such-folder")
	fails(t, w.TryNew("--name", "taken"), api.NameTaken, "taken")
	for _, command := range []string{"show", "screen", "log", "wait", "interrupt", "stop", "resume", "rm"} {
		fails(t, w.Try(command, "nobody"), api.UnknownSession, "nobody")
	}
	fails(t, w.Try("send", "nobody", "hello"), api.UnknownSession, "nobody")

	t.Log("messages")
	sendInput := func(text string) claudetest.Result { return w.Run(text, "kaiwu", "send", s.ID, "-") }
	fails(t, s.Try("send", ""), api.MessageEmpty)
	fails(t, sendInput(" \n\t\n"), api.MessageEmpty)
	fails(t, sendInput("GBK \xc4\xe3\xba\xc3"), api.MessageNotUTF8)
	fails(t, sendInput(strings.Repeat("x", api.MaxMessageBytes+1)), api.MessageTooLarge)
	fails(t, s.Try("send", "hello", "--to", "nobody"), api.UnknownRecipient, "nobody")
	fails(t, w.Try("queue", "rm", s.ID, "mnothing"), api.UnknownMessage, "mnothing")
	s.Try("send").Exits(2)

	t.Log("values that are not among the choices")
	for _, bad := range []struct {
		result claudetest.Result
		choice string
	}{
		{s.Try("set", "--effort", "bogus"), "xhigh"},
		{s.Try("set", "--mode", "bogus"), "acceptEdits"},
		{s.Try("set", "--model", "sonnet", "--mode", "bogus"), "acceptEdits"},
		{s.Try("send", "hello", "--mode", "bogus"), "acceptEdits"},
		{s.Try("send", "hello", "--delivery", "bogus"), "steer"},
		{w.Try("config", "set", "claude.workspace_trust", "bogus"), "reject"},
	} {
		// It may count as a failure or as wrong usage.
		bad.result.Exits(max(bad.result.Status, 1), "bogus", bad.choice)
	}
	fails(t, s.Try("set", "--model", "bogus"), api.UnknownModel, "bogus")

	s.Ask("that was all")
	after := s.Show()
	equal(t, "the model", after.Model, before.Model)
	equal(t, "the effort", after.Effort, before.Effort)
	equal(t, "the mode", after.Mode, before.Mode)
	equal(t, "what waits for a restart", after.RestartFor, api.Controls{})
	equal(t, "the number of sessions", len(w.Sessions()), 1)
}

func TestErrorsAreInTheUsersLanguage(t *testing.T) {
	w := parallelWorld(t)
	chinese := wording("zh-CN", api.UnknownSession)
	w.Setenv("LANG", "zh_CN.UTF-8")
	w.Try("show", "nobody").Exits(1, chinese, "nobody")
	w.TryNew(w.Path("没有这个文件夹")).Exits(1, wording("zh-CN", api.FolderMissing), "没有这个文件夹")

	t.Log("the setting beats the system's language")
	w.Kaiwu("config", "set", "language", "en")
	fails(t, w.Try("show", "nobody"), api.UnknownSession)
	w.Setenv("LANG", "en_US.UTF-8")
	w.Kaiwu("config", "set", "language", "zh-CN")
	w.Try("show", "nobody").Exits(1, chinese)
}

func TestMissingClaudeIsNamed(t *testing.T) {
	w := parallelWorld(t)
	w.Check(os.Remove(filepath.Join(w.Bin, "claude")))
	if tmux, err := exec.LookPath("tmux"); err == nil {
		w.Check(os.Symlink(tmux, filepath.Join(w.Bin, "tmux")))
	}
	w.Setenv("PATH", w.Bin)
	fails(t, w.TryNew(), api.ClaudeMissing)
	w.Try("doctor").Exits(1)

	w.WriteFile(w.KaiwuHome().SettingsFile(), "[claude]\npath = '"+w.Path("moved-away")+"'\n")
	fails(t, w.TryNew(), api.ClaudePathBad, "moved-away")
}

func TestClaudeThatExitsAtOnceIsQuoted(t *testing.T) {
	w := parallelWorld(t)
	broken := filepath.Join(w.Bin, "broken")
	w.WriteFile(broken, "#!/bin/sh\necho 'cannot load libexample 库' >&2\nexit 3\n")
	w.Kaiwu("config", "set", "claude.path", broken)
	startFails(t, w, w.TryNew("--prompt", "not to be lost"), api.ClaudeExited, "cannot load libexample 库")

	t.Log("the first prompt is kept for when Claude works again")
	w.Kaiwu("config", "set", "claude.path", filepath.Join(w.Bin, "claude"))
	sessions := w.Sessions()
	equal(t, "the number of sessions", len(sessions), 1)
	w.Kaiwu("resume", sessions[0].ID)
	w.Expect("not to be lost")
}

func TestMissingLoginIsNamed(t *testing.T) {
	w := parallelWorld(t)
	w.Unsetenv("ANTHROPIC_AUTH_TOKEN")
	s := w.New("--prompt", "hello")
	notice := wording("en", api.NotLoggedIn)
	w.Eventually("the missing login to be reported", func() bool {
		return slices.ContainsFunc([]string{s.Show().Error, s.Do("log")}, func(text string) bool { return strings.Contains(text, notice) })
	})
	w.ExpectNothing()
}

func TestSilentHooksEndTheSessionAndKeepItsMessages(t *testing.T) {
	w := parallelWorld(t)
	w.User.ClaudeSettings(`{"disableAllHooks":true}`)
	s := w.New("--prompt", "not to be lost")
	endsWith(t, s, api.HooksSilent, "disableAllHooks")
	equal(t, "the number of pending messages", len(s.Show().Pending), 1)
	w.ExpectNothing()

	w.User.ClaudeSettings(`{}`)
	s.Do("resume")
	w.Expect("not to be lost")
	s.Idle()
}
