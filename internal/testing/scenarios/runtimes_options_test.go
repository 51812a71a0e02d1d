package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestRewindShowsTheFilesAndThenPutsThemBack(t *testing.T) {
	w := sdkWorld(t)
	w.User.ClaudeSettings(allowBash)
	w.Kaiwu("config", "set", "claude.checkpoints", "true")
	s := w.Start("--mode", "acceptEdits")
	fails(t, s.Try("rewind"), api.NothingSaid)
	write := func(content string) string {
		step := claudetest.Write(w.Path("文件"), content)
		id := s.Send(step)
		w.Expect(step)
		s.Idle()
		return id
	}
	holds := func(content string) {
		t.Helper()
		equal(t, "the file", w.ReadFile(w.Path("文件")), content)
	}
	first, second := write("one"), write("two")
	s.Ask(claudetest.Bash("touch by-shell"))

	t.Log("nothing changes without a yes")
	equal(t, "the preview", s.Do("rewind", second, "--dry-run"), w.Path("文件"))
	s.Try("rewind", second).Exits(2, "shell commands", "--yes")
	fails(t, s.Try("rewind", "mnothing", "--yes"), api.UnknownCheckpoint, "mnothing")
	s.Work("turn")
	fails(t, s.Try("rewind", second, "--yes"), api.RewindWhileBusy)
	w.Model.Open("turn")
	s.Idle()
	holds("two")

	s.Do("restart")
	s.Do("rewind", second, "--yes")
	holds("one")
	s.Notice(api.NoticeRewound)

	t.Log("as a message it asks, and never reaches the model")
	s.Send("/rewind " + second)
	s.Notice(api.NoticeNothingToRewind)
	s.Send("/rewind " + first)
	request := s.Request(api.DialogRequest)
	contains(t, request.Detail, "文件", "shell commands")
	s.Answer(request, optionLabelled(t, request, "Leave"))
	holds("one")
	s.Send("/rewind " + first)
	request = s.Request(api.DialogRequest)
	s.Answer(request, optionLabelled(t, request, "Put"))
	equal(t, "whether the file exists", w.Exists("文件"), false)
	hasFile(t, w, "by-shell")

	s.Do("restart", "--runtime", "legacy")
	hasProblem(t, s.Pending(s.Send("/rewind"), api.Undelivered).Problem, api.NoCheckpoints)
	w.ExpectNothing()
}

func TestAdvancedOptionsAreCheckedAndApplied(t *testing.T) {
	w := sdkWorld(t)
	set := func(options string) claudetest.Result {
		return w.Try("config", "set", "claude.advanced_options", options)
	}
	fails(t, set(`{"maxTurns": 1,}`), api.OptionsMalformed)
	fails(t, set(`{"permissionMode": "bypassPermissions"}`), api.OptionNotAllowed, "permissionMode", "maxTurns")

	t.Log("every option at once")
	set(`{"additionalDirectories": ["` + w.Folder("more") + `"], "agent": "doer", "agents": {"doer": {"description": "d", "prompt": "p"}},
		"allowedTools": ["Bash(touch allowed)"], "betas": [], "disallowedTools": ["Write"], "fallbackModel": "sonnet", "maxBudgetUsd": 2.5,
		"maxTurns": 1, "mcpServers": {"quiet": {"command": "touch", "args": ["served"]}}, "settingSources": ["user"], "strictMcpConfig": true,
		"systemPrompt": {"type": "preset", "preset": "claude_code", "append": "Be brief."}, "tools": ["Bash", "Write"]}`).OK()
	s := w.Start("--mode", "default")
	s.Ask(claudetest.Steps(claudetest.Bash("touch allowed"), claudetest.Write(w.Path("forbidden"), "x")))
	s.Notice(api.NoticeLimitReached)
	hasFile(t, w, "allowed")
	hasFile(t, w, "served")
	noFile(t, w, "forbidden")
	lacks(t, s.Claude().CommandLine, "served")

	t.Log("a mistake made in the file stops a start, and held messages stay")
	s.Do("stop")
	held := s.Send("held")
	w.WriteFile(w.KaiwuHome().SettingsFile(), "[claude]\nadvanced_options = '{\"extraArgs\": {}}'\n")
	fails(t, s.Try("resume"), api.OptionNotAllowed, "extraArgs")
	fails(t, w.TryNew(), api.OptionNotAllowed, "extraArgs")
	equal(t, "what is held", s.Show().Pending[0].ID, held)
	set("").OK()
	s.Do("resume")
	w.Expect("held")
}
