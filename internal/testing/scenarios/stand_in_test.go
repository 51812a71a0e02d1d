package scenarios

import "testing"

func TestCompatKaiwuClaudeWithABadFlagShowsClaudesComplaintAndNotTheHosts(t *testing.T) {
	w := parallelWorld(t)
	w.Kaiwu("config", "set", "claude.terminal_host", w.Host)
	h := w.Terminal("kaiwu", "claude", "--no-such-flag")
	equal(t, "the exit status", h.Exit(), 1)
	h.See("unknown option '--no-such-flag'")
	lacks(t, h.Screen().Text(), "kaiwu console")
}
