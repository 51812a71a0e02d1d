package scenarios

import (
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// On Windows this shows that Claude understands the form in which a rule names a path with a drive.
func TestCompatAFileAllowedForTheSessionIsTheOnlyOne(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	file := w.Path("笔记 (1).txt")
	s.Begin(claudetest.Write(file, "first"))
	s.Answer(s.Request(api.PermissionRequest), api.AllowSession)
	s.Idle()
	s.Ask(claudetest.Write(file, "second"))
	equal(t, "the file", w.ReadFile(file), "second")

	s.Begin(claudetest.Write(file+".bak", "other"))
	s.Answer(s.Request(api.PermissionRequest), api.Deny)
	s.Idle()
	noFile(t, w, "笔记 (1).txt.bak")
}
