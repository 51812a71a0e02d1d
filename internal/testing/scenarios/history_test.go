package scenarios

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func printed[T any](w *claudetest.World, args ...string) (list []T) {
	w.Check(json.Unmarshal([]byte(w.Kaiwu(append(args, "--json")...)), &list))
	return list
}

func onlyHit(t *testing.T, w *claudetest.World, text string) api.Hit {
	t.Helper()
	hits := printed[api.Hit](w, "search", text)
	if len(hits) != 1 {
		t.Fatalf("%q finds %+v", text, hits)
	}
	return hits[0]
}

// plainClaude has one exchange in dir, without Kaiwu.
func plainClaude(w *claudetest.World, dir, prompt string) {
	w.Run(prompt, "sh", "-c", `cd "$0" && exec claude -p`, dir).OK()
	w.Expect(prompt)
}

func TestAConversationOfPlainClaudeIsFoundReadAndResumed(t *testing.T) {
	w := parallelWorld(t)
	dir, other := w.Folder("项目甲"), w.Folder("项目乙") // Claude gives both the same folder name
	w.User.Trust(dir)
	plainClaude(w, dir, "请修复登录页面")
	plainClaude(w, other, `why "a" OR (b*`)
	w.Engine()
	_, err := os.Stat(filepath.Join(w.KaiwuHome().Data, "search.db"))
	equal(t, "an index before the first search", err == nil, false)

	hit := onlyHit(t, w, "登录")
	equal(t, "folder", hit.Dir, dir)
	equal(t, "title", hit.Title, "请修复登录页面")
	equal(t, "one character", onlyHit(t, w, "页").ID, hit.ID)
	equal(t, "operators", onlyHit(t, w, `"a" OR (b*`).Dir, other)
	equal(t, "no hits", w.Kaiwu("search", "nowhere", "--json"), "[]")
	w.Try("search", " ").Exits(2)
	contains(t, w.Kaiwu("history"), dir, other, hit.ID, "请修复登录页面")
	lacks(t, w.Kaiwu("history", "--dir", other), hit.ID)
	contains(t, w.Kaiwu("log", hit.ID), "ECHO 请修复登录页面")
	contains(t, w.Kaiwu("export", hit.ID[:8]), "# 请修复登录页面", "## Claude", "ECHO 请修复登录页面")
	fails(t, w.Try("export", "00000000-none"), api.UnknownHistory)

	follower := w.Terminal("kaiwu", "log", "--follow", hit.ID)
	follower.See("ECHO")
	s := w.Start("--resume", hit.ID)
	equal(t, "the session's folder", s.Show().Dir, dir)
	s.Ask("and the signup")
	follower.See("ECHO and the signup")
	again := onlyHit(t, w, "signup")
	equal(t, "conversation", again.ID, hit.ID)
	equal(t, "session", again.Session, s.ID)
	equal(t, "both exports", s.Do("export"), w.Kaiwu("export", hit.ID))
	page, err := api.ReadHistory.Call(t.Context(), w.Client(), api.PageRequest{
		ConversationRef: api.ConversationRef{Conversation: s.ID}, At: hit.Matches[0].Entry, After: 1,
	})
	w.Check(err)
	equal(t, "the match", page.Entries[0].Text, "ECHO 请修复登录页面")

	// The Claude folder of a stored session counts too, but cannot be resumed from elsewhere.
	s.Do("stop")
	w.Setenv("CLAUDE_CONFIG_DIR", w.Folder("config"))
	equal(t, "from another Claude folder", onlyHit(t, w, "signup").ID, hit.ID)
	fails(t, w.TryNew("--resume", hit.ID), api.ConversationElsewhere)
}

func TestAConversationThatIsOpenElsewhereIsMarkedAndNotResumed(t *testing.T) {
	w := parallelWorld(t)
	plain := w.Terminal("claude", "--permission-mode", "default")
	plain.SeeClaude()
	plain.Press(claudetest.Paste("mine alone") + claudetest.Enter)
	w.Expect("mine alone")
	var listed []api.Conversation
	w.Eventually("the transcript", func() bool {
		listed = printed[api.Conversation](w, "history")
		return len(listed) == 1
	})
	w.Process(listed[0].OpenIn)
	contains(t, w.Kaiwu("history"), "open in another Claude")
	fails(t, w.TryNew("--resume", listed[0].ID), api.ConversationOpen)
}

func TestAConversationWhoseFolderIsGoneResumesInAnother(t *testing.T) {
	contract(t, resumeInAnotherFolder)
}

func resumeInAnotherFolder(t *testing.T, w *claudetest.World) {
	dir := w.Folder("gone")
	plainClaude(w, dir, "before the move")
	w.Check(os.Remove(dir))
	hit := onlyHit(t, w, "move")
	equal(t, "marked", hit.DirMissing, true)
	fails(t, w.TryNew("--resume", hit.ID), api.ConversationFolderGone, dir)

	s := w.Start(w.Project, "--resume", hit.ID)
	s.UserRows("before the move")
	s.Ask("after the move")
	s.UserRows("before the move", "after the move")
	w.Eventually("one conversation with both", func() bool {
		text := w.Kaiwu("export", hit.ID)
		return strings.Contains(text, "ECHO before the move") && strings.Contains(text, "ECHO after the move")
	})
	equal(t, "conversations", slices.IndexFunc(printed[api.Conversation](w, "history"), func(c api.Conversation) bool { return c.ID != hit.ID }), -1)
}
