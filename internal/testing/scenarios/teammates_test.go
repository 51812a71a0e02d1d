package scenarios

import (
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// team starts a session whose lead has the teammates alpha and beta.
func team(t *testing.T, runtime api.Runtime) (*claudetest.World, *claudetest.Session) {
	t.Helper()
	w := parallelWorld(t)
	w.Runtime = runtime
	w.Kaiwu("config", "set", "claude.agent_teams", "true")
	s := w.Start()
	fails(t, s.Try("send", "--to", "broadcast", "anybody?"), api.NoTeammates)
	startTeammates(t, w, s, "alpha", "beta")
	s.Recipients("lead", "alpha", "beta", "broadcast")
	return w, s
}

func startTeammates(t *testing.T, w *claudetest.World, s *claudetest.Session, names ...string) {
	t.Helper()
	var steps []string
	for _, name := range names {
		steps = append(steps, claudetest.Teammate(name))
	}
	s.Send(claudetest.Steps(steps...))
	equal(t, "the lead's prompt", w.Take(1)[0], claudetest.Steps(steps...))
	for _, briefing := range w.Take(len(names)) {
		contains(t, briefing, "@say ready")
	}
	for _, name := range names {
		s.Agent(name, api.AgentIdle)
	}
	s.Idle()
}

// expectRouted is World.Expect for a text that goes to so many teammates, with Claude's words around it.
// Without a terminal the lead is first asked to pass it on, once for each.
func expectRouted(t *testing.T, w *claudetest.World, text string, teammates int) {
	t.Helper()
	if w.Runtime != api.Terminal {
		teammates *= 2
	}
	for _, got := range w.Take(teammates) {
		contains(t, got, "\n"+text+"\n")
	}
}

// heardBy counts the records in an agent's own transcripts that bring it the text.
func heardBy(w *claudetest.World, s *claudetest.Session, name, text string) int {
	count := 0
	for _, agent := range s.Show().Agents {
		for _, path := range agent.Transcripts {
			for line := range strings.Lines(w.ReadFile(path)) {
				brings := strings.Contains(line, `"type":"user"`) || strings.Contains(line, `"queued_command"`)
				if agent.Name == name && brings && !strings.HasPrefix(line, `{"type":"api-request`) && strings.Contains(line, text) {
					count++
				}
			}
		}
	}
	return count
}

// reaches sends the text, and checks that exactly these teammates have it, once and whole.
func reaches(t *testing.T, w *claudetest.World, s *claudetest.Session, to, text string, teammates ...string) {
	t.Helper()
	s.Card(s.Send(text, "--to", to), api.LegReceived)
	expectRouted(t, w, text, len(teammates))
	hasOnly(t, w, s, text, teammates...)
}

func hasOnly(t *testing.T, w *claudetest.World, s *claudetest.Session, text string, teammates ...string) {
	t.Helper()
	for _, name := range []string{"alpha", "beta"} {
		want := 0
		if slices.Contains(teammates, name) {
			want = 1
		}
		equal(t, "the times "+name+" got it", heardBy(w, s, name, text), want)
	}
	if slices.ContainsFunc(w.Model.Texts(), func(got string) bool { return got == text || strings.HasSuffix(got, " "+text) }) {
		t.Fatalf("%.100q was taken as a prompt", text)
	}
}

func TestMessagesReachOnlyTheTeammatesThatTheyAreFor(t *testing.T) {
	for _, runtime := range []api.Runtime{api.Terminal, api.SDK} {
		t.Run(string(runtime), func(t *testing.T) {
			w, s := team(t, runtime)
			reaches(t, w, s, "alpha", "for alpha alone", "alpha")
			reaches(t, w, s, "broadcast", "大家好", "alpha", "beta")
			reaches(t, w, s, "beta", "开头"+strings.Repeat("请检查这段很长的代码。", 620)+"结尾", "beta")
			contains(t, s.Do("log", "--of", "alpha"), "for alpha alone", "大家好")
			lacks(t, s.Do("log", "--of", "beta"), "for alpha alone")
			fails(t, s.Try("send", "--to", "Alpha", "wrong case"), api.UnknownRecipient)
			fails(t, s.Try("send", "--to", "alpha", "--mode", "plan", "with a mode"), api.OnlyForLead)
			fails(t, s.Try("send", "--to", "broadcast", "--attach", picture(w, "a.png", 16), "look"), api.OnlyForLead)
			fails(t, s.Try("log", "--of", "gamma"), api.UnknownAgent)

			t.Log("each is linked to the call that made it")
			s.Idle()
			call := s.Agent("alpha", api.AgentIdle).ToolCall
			s.AwaitLog("the call", func(log []api.Entry) bool {
				return slices.ContainsFunc(log, func(e api.Entry) bool { return e.Tool.ID == call && strings.Contains(e.Tool.Input, `"alpha"`) })
			})

			t.Log("the cards hold the user's words, also after the engine has restarted")
			w.Kaiwu("engine", "stop")
			log := s.Do("log", "--json")
			contains(t, log, `"kind":"routed","text":"for alpha alone"`, `"to":"alpha"`, `"to":"broadcast"`)
			lacks(t, log, "kaiwu-relay")
			lacks(t, s.Do("export"), "kaiwu-relay")
			s.UserRows(claudetest.Steps(claudetest.Teammate("alpha"), claudetest.Teammate("beta")))
		})
	}
}

func TestTeammatesAreReachedWhateverTheLeadAndTheHumanDo(t *testing.T) {
	w, s := team(t, api.Terminal)
	h := s.Attach()

	t.Log("while the lead is generating")
	s.Begin(claudetest.Steps("@say working", "@gate lead"))
	s.Entry(api.AssistantEntry, "working")
	reaches(t, w, s, "alpha", "during a turn", "alpha")
	s.State(api.Busy)
	w.Model.Open("lead")
	s.Idle()

	t.Log("behind a draft")
	h.Draft("my draft")
	behind := s.Send("behind the draft", "--to", "beta")
	s.Held(behind, api.ForDraft)
	h.SeeBox("my draft")
	h.ClearLine()
	s.Card(behind, api.LegReceived)
	expectRouted(t, w, "behind the draft", 1)
	hasOnly(t, w, s, "behind the draft", "beta")

	t.Log("a message for the lead that begins with a teammate's name stays with the lead")
	s.Send("@alpha is doing well")
	equal(t, "the lead's prompt", strings.TrimSpace(w.Take(1)[0]), "@alpha is doing well")
	s.Entry(api.UserEntry, "@alpha is doing well")
	equal(t, "the times alpha got it", heardBy(w, s, "alpha", "is doing well"), 0)

	t.Log("after /clear, and with another engine")
	s.Idle()
	conversation := s.Show().ClaudeSession
	h.Submit("/clear")
	s.Await("another conversation", func(now api.Session) bool { return now.ClaudeSession != conversation })
	w.Kaiwu("engine", "stop")
	s.Recipients("lead", "alpha", "beta", "broadcast")
	reaches(t, w, s, "broadcast", "after the clear", "alpha", "beta")
	contains(t, s.Do("log", "--of", "beta"), "behind the draft", "after the clear")

	t.Log("the lead's messages wait while a teammate's view is open")
	s.Idle()
	h.Press(claudetest.Down)
	h.See("↑/↓ to select")
	h.Press(claudetest.Down)
	h.See("enter to view")
	h.Press(claudetest.Enter)
	h.See("Message @")
	forLead := s.Send("only for the lead")
	s.Held(forLead, api.ForDialog)
	h.Press(claudetest.Up, claudetest.Enter)
	h.SeeNo("Message @")
	h.Press(claudetest.Esc)
	w.Expect("only for the lead")
	s.Entry(api.UserEntry, "only for the lead")
	equal(t, "the times a teammate got it", heardBy(w, s, "alpha", "only for the lead")+heardBy(w, s, "beta", "only for the lead"), 0)
}

func TestMessageForATeammateThatEndsGoesToNobody(t *testing.T) {
	w, s := team(t, api.Terminal)
	h := s.Attach()

	t.Log("a teammate's request carries its name")
	s.Send(claudetest.Bash("touch by-beta"), "--to", "beta")
	expectRouted(t, w, claudetest.Bash("touch by-beta"), 1)
	request := s.Request(api.PermissionRequest)
	equal(t, "who asks", request.Agent, "beta")
	s.Answer(request, api.Allow)
	hasFile(t, w, "by-beta")
	s.Agent("beta", api.AgentIdle)

	s.Begin(claudetest.Steps("@say working", "@gate stop", `@tool TaskStop {"task_id":"alpha"}`))
	s.Entry(api.AssistantEntry, "working")
	h.Draft("my draft")
	late := s.Send("too late", "--to", "alpha")
	s.Held(late, api.ForDraft)
	w.Model.Open("stop")
	s.Recipients("lead", "beta", "broadcast")
	failed := s.Pending(late, api.Undelivered)
	hasProblem(t, failed.Problem, api.RecipientGone)
	equal(t, "the text", failed.Text, "too late")
	s.Card(late, api.LegFailed)
	fails(t, s.Try("send", "--to", "alpha", "later still"), api.RecipientGone)

	h.ClearLine()
	reaches(t, w, s, "broadcast", "who is left", "beta")
	hasOnly(t, w, s, "too late")
}

func TestSubagentCanBeReadButNotMessaged(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	s.Send(claudetest.Subagent("@say from the helper"))
	w.Expect(claudetest.Subagent("@say from the helper"), "@say from the helper")
	helper := s.Agent("general-purpose", api.AgentDone)
	contains(t, s.Do("log", "--of", helper.ID), "from the helper")
	s.Recipients("lead")
	fails(t, s.Try("send", "--to", helper.ID, "hello"), api.RecipientReadOnly)
}
