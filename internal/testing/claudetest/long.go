package claudetest

import (
	"fmt"
	"path/filepath"
	"strings"
)

// LongConversation returns a stopped session whose transcript goes on for so many messages,
// in Chinese and Markdown. The last one ends in "END OF" and the session's name.
func (w *World) LongConversation(name string, messages int) *Session {
	w.t.Helper()
	session := w.Start("--name", name)
	session.Ask("begin " + name)
	session.Do("stop")
	found, err := filepath.Glob(filepath.Join(w.Home, ".claude", "projects", "*", session.Show().ClaudeSession+".jsonl"))
	if w.Check(err); len(found) != 1 {
		w.t.Fatalf("the session has the transcripts %q", found)
	}
	var records strings.Builder
	for i, parent := 1, "null"; i <= messages; i++ {
		role, text := "user", fmt.Sprintf("第 %d 个问题：为什么重试会超时？", i)
		if (messages-i)%2 == 0 {
			role, text = "assistant", fmt.Sprintf("因为 `delay` 在**循环内部**声明，第 %d 次也不会增长。\n\n- 移到循环外\n- add a test\n\n```go\ntime.Sleep(delay << %[1]d)\n```", i)
		}
		if i == messages {
			text += "\n\nEND OF " + name
		}
		fmt.Fprintf(&records, `{"type":%q,"uuid":"u%d","parentUuid":%s,"message":{"id":"m%[2]d","role":%[1]q,"content":[{"type":"text","text":%[4]s}]}}`+"\n", role, i, parent, quote(text))
		parent = fmt.Sprintf(`"u%d"`, i)
	}
	w.WriteFile(found[0], records.String())
	return session
}
