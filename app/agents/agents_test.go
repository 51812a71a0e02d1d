package agents

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
	"kaiwu/engine/attention"
)

// asked records what the views ask for. Refusal is the engine's answer to everything.
type asked struct {
	did     []string
	runs    []api.NewRun
	refusal error
	passed  string
}

func (a *asked) OpenAgent(agent api.Agent) { a.did = append(a.did, "open "+agent.ID) }
func (a *asked) StopRun(run api.AgentRef)  { a.did = append(a.did, "stop "+run.Agent) }
func (a *asked) Report(error)              {}

func (a *asked) PassedOn(_ api.AgentRef, words string) bool { return a.passed == words }

func (a *asked) SetPassedOn(_ api.AgentRef, words string, passed bool) {
	if a.passed = ""; passed {
		a.passed = words
	}
}

func (a *asked) StartRun(run api.NewRun, done func(error)) {
	a.runs = append(a.runs, run)
	done(a.refusal)
}

func (a *asked) ShareResult(run api.AgentRef, done func(error)) {
	a.did = append(a.did, "share "+run.Agent)
	done(a.refusal)
}

var review = api.Agent{ID: "r1", Kind: api.RunAgent, Name: "review-1", State: api.AgentDone, Run: &api.Run{Kind: api.ReviewRun, Findings: []api.Finding{{Message: "a"}, {Message: "b"}}}}

func open(t *testing.T, agents ...api.Agent) (*uitest.User, *Panel, *asked) {
	user, record := uitest.New(t), &asked{}
	panel := NewPanel(user.Screen, record)
	panel.ShowSession(attention.Annotated(api.Session{ID: "s", State: api.Idle, Mode: api.ModeDefault, Agents: agents}), "")
	user.Open(ui.Column(0, panel.Container))
	return user, panel, record
}

func TestActiveAgentsComeFirstAndOnlyARunCanBeStopped(t *testing.T) {
	user, _, record := open(t, review,
		api.Agent{ID: "a1", Kind: api.TeammateAgent, Name: "alpha", State: api.AgentWaiting, Activity: "Bash make"},
		api.Agent{ID: "r2", Kind: api.RunAgent, Name: "helper", State: api.AgentWorking, Run: &api.Run{Kind: api.DelegateRun}})
	user.See("alpha\nteammate · needs you\nBash make\nhelper\ndelegate run · working\nStop\nRecent\nreview-1\nreview run · done\n2 findings")
	user.Click("Stop")
	user.Click("alpha")
	if !slices.Equal(record.did, []string{"stop r2", "open a1"}) {
		t.Errorf("asked for %v", record.did)
	}
}

func TestAResultGoesToTheLeadOnceUnlessThatFails(t *testing.T) {
	user, panel, record := open(t, review)
	banner := panel.NewBanner(nil)
	banner.ShowAgent("s", review)
	user.Open(ui.Column(0, banner.Container, panel.Container))
	record.refusal = api.DiskFull.Err()
	user.Click("Send to lead")
	record.refusal = nil
	user.Click("Send to lead")
	user.Click("Sent to lead")
	if len(record.did) != 2 || strings.Count(user.Text(), "Sent to lead") != 2 {
		t.Errorf("asked for %v, and the window shows %s", record.did, user.Text())
	}
}

func TestARefusedRunKeepsItsTaskAndADelegateIsNoFreerThanItsSession(t *testing.T) {
	user, _, record := open(t)
	record.refusal = api.TooManyRuns.With(api.Args{Limit: api.MaxRuns})
	user.Click("New run")
	user.Click("Delegate")
	user.Click("Ask first")
	user.SeeNo("Accept edits")
	user.Click("Plan only")
	user.Type("修好它")
	user.Press(fyne.KeyReturn)
	user.See("already has 8 runs", "修好它")

	record.refusal = nil
	user.Click("Plan")
	user.Click("Start")
	delegate, plan := record.runs[0], record.runs[1]
	if delegate.Kind != api.DelegateRun || delegate.Bounded || delegate.Mode != api.ModePlan || plan.Kind != api.PlanRun || !plan.Bounded || plan.Task != "修好它" {
		t.Errorf("started %+v", record.runs)
	}
}
