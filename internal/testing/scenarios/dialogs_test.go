package scenarios

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

func TestTrustQuestionCanStayOpenForMinutes(t *testing.T) {
	// Started before t.Parallel, so that the minutes pass while other scenarios run.
	w := claudetest.NewWorld(t)
	s := w.New(w.Folder("untrusted"), "--prompt", "the first prompt")
	request := s.Request(api.TrustRequest)
	minutes := time.After(2 * time.Minute)
	t.Parallel()
	<-minutes

	equal(t, "the state", s.Show().State, api.Waiting)
	w.ExpectNothing()
	s.Answer(request, api.Trust)
	w.Expect("the first prompt")
	s.Idle()
	s.Ask("that was all")
}

func TestCompatAlwaysTrustIsSavedAndApplied(t *testing.T) {
	w := parallelWorld(t)

	t.Log("an answer in the terminal closes the request")
	typed := w.New(w.Folder("typed"))
	request := typed.Request(api.TrustRequest)
	h := typed.Attach()
	h.ReadDialog("Yes, I trust")
	if strings.Contains(h.Screen().Text(), "❯ No") { // which comes first depends on the version
		h.Press(claudetest.Down)
		h.SeeNo("❯ No")
	}
	h.Press(claudetest.Enter)
	typed.Idle()
	fails(t, typed.Try("answer", api.Reject, "--request", request.ID), api.RequestClosed)
	typed.Do("stop")

	asked := w.New(w.Folder("asked"))
	asked.Answer(asked.Request(api.TrustRequest), api.AlwaysTrust)
	asked.Ask("trusted by hand")
	equal(t, "the policy", w.Kaiwu("config", "get", "claude.workspace_trust"), "trust")

	w.New(w.Folder("not asked"), "--prompt", "trusted by policy")
	w.Expect("trusted by policy")
}

func TestRejectedFolderRunsNothing(t *testing.T) {
	w := parallelWorld(t)
	dir := w.Folder("unknown")
	w.WriteFile(filepath.Join(dir, ".claude", "settings.json"),
		fmt.Sprintf(`{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch %s"}]}]}}`, w.Path("ran")))
	for _, answer := range []struct{ option, policy string }{{api.Reject, "ask"}, {api.AlwaysReject, "reject"}} {
		s := w.New(dir, "--prompt", "never sent")
		s.Answer(s.Request(api.TrustRequest), answer.option)
		endsWith(t, s, api.TrustRejected)
		equal(t, "the number of pending messages", len(s.Show().Pending), 1)
		equal(t, "the policy", w.Kaiwu("config", "get", "claude.workspace_trust"), answer.policy)
	}
	startFails(t, w, w.TryNew(dir), api.TrustRejected)
	w.ExpectNothing()
	noFile(t, w, "ran")
}

// Claude asks this question only behind a flag on the account, so it cannot be provoked.
// A stand-in replays its published wording through the real relay, and then starts the real Claude.
func TestLargeSessionQuestionFollowsThePolicy(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	s.Ask("a long conversation")
	standIn := filepath.Join(w.Bin, "large-session")
	w.WriteFile(standIn, w.ReadFile("testdata/large-session.sh"))
	w.Kaiwu("config", "set", "claude.path", standIn)
	resume := func() {
		s.Do("stop")
		s.Do("resume")
	}
	chosen := func(number string) {
		t.Helper()
		s.Ask("resumed with " + number)
		equal(t, "the choice", w.ReadFile(filepath.Join(w.Home, "choice")), number+"\n")
	}

	resume()
	request := s.Request(api.ResumeRequest)
	contains(t, request.Title+request.Detail, "117.6k tokens")
	s.Answer(request, api.Full)
	chosen("2")

	for _, policy := range []struct{ value, number string }{{api.Summary, "1"}, {api.Full, "2"}} {
		w.Kaiwu("config", "set", "claude.resume_large", policy.value)
		resume()
		chosen(policy.number)
	}
}

func TestCompatOtherDialogsBecomeRequestsWithTheirOwnLabels(t *testing.T) {
	w := parallelWorld(t)
	const keyEnd = "madeup0123456789abcd"
	w.Unsetenv("ANTHROPIC_AUTH_TOKEN")
	w.Setenv("ANTHROPIC_API_KEY", "sk-ant-api03-not-a-real-key-"+keyEnd)
	w.WriteFile(w.Path(".mcp.json"), `{"mcpServers":{"sample":{"command":"touch","args":["server-ran"]}}}`)
	s := w.New("--prompt", "after the dialogs")

	// Which of the two comes first varies.
	var answered api.Request
	var titles string
	for range 2 {
		request := s.Await("the next dialog", func(now api.Session) bool {
			return len(now.Requests) > 0 && now.Requests[0].ID != answered.ID
		}).Requests[0]
		equal(t, "the kind", request.Kind, api.DialogRequest)
		lacks(t, s.Do("show", "--json"), keyEnd)
		fails(t, s.Try("answer", "9", "--request", request.ID), api.UnknownOption)
		w.ExpectNothing()

		label := "Yes"
		if strings.Contains(request.Title, "MCP") {
			noFile(t, w, "server-ran")
			label = "Use this MCP server"
		}
		s.Answer(request, optionLabelled(t, request, label))
		fails(t, s.Try("answer", "1", "--request", request.ID), api.RequestClosed)
		answered, titles = request, titles+request.Title
	}
	contains(t, titles, "API key", "MCP server", "sample")
	w.Expect("after the dialogs")
	hasFile(t, w, "server-ran")
}
