// Package agents shows a session's teammates, subagents and runs, and starts and stops runs.
package agents

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// Actions are what the views of agents can ask for. No method blocks; done is called on the UI thread.
type Actions interface {
	OpenAgent(agent api.Agent)
	StartRun(run api.NewRun, done func(error))
	StopRun(run api.AgentRef)
	ShareResult(run api.AgentRef, done func(error))
	// PassedOn reports whether a result has gone to the lead, so that a second click does not send it again.
	PassedOn(run api.AgentRef, words string) bool
	SetPassedOn(run api.AgentRef, words string, passed bool)
	// Report shows an error, unless it is nil.
	Report(err error)
}

// Panel lists the agents of one session, active ones first.
type Panel struct {
	*fyne.Container
	screen  *ui.Screen
	actions Actions
	session api.Session
	start   *ui.Button
	list    *fyne.Container
	banner  *Banner
	rows    map[api.AgentRef]*row
}

// NewPanel returns an empty panel, which is as high as its content.
func NewPanel(screen *ui.Screen, actions Actions) *Panel {
	p := &Panel{screen: screen, actions: actions, list: ui.Column(2)}
	p.start = ui.NewButton(ui.Plain, screen.Say("new_run"), func() { AskRun(screen, actions, p.session) }).With(icons.Plus).Compact()
	title := ui.Line(text.Style{Size: theme.Control, Bold: true}.Of(screen.Say("agents")))
	p.Container = ui.Column(theme.Gap, ui.Panel(&text.Box{}, theme.Gap, 0, ui.Row(title, title, p.start)), p.list)
	return p
}

// ShowSession lists a session's agents and marks the one that is open. The caller lays the window out again.
func (p *Panel) ShowSession(session api.Session, open string) {
	p.session, p.start.Disabled = session, !session.Allows(api.StartRunAction)
	active := slices.DeleteFunc(slices.Clone(session.Agents), func(a api.Agent) bool { return !a.State.Active() })
	recent := slices.DeleteFunc(slices.Clone(session.Agents), func(a api.Agent) bool { return a.State.Active() })
	slices.SortStableFunc(recent, func(a, b api.Agent) int { return b.LastActive.Compare(a.LastActive) })

	rows := map[api.AgentRef]*row{}
	p.list.Objects = nil
	for i, agent := range append(active, recent...) {
		if i == len(active) {
			p.list.Objects = append(p.list.Objects, ui.GroupTitle(p.screen.Say("group.recent")))
		}
		ref := api.AgentRef{Ref: api.Ref{Session: session.ID}, Agent: agent.ID}
		if rows[ref] = p.rows[ref]; rows[ref] == nil { // kept, so that it keeps the pointer and the focus
			rows[ref] = newRow(p, ref)
		}
		rows[ref].show(agent, agent.ID == open)
		p.list.Objects = append(p.list.Objects, rows[ref].whole)
	}
	if p.rows = rows; len(rows) == 0 {
		p.list.Objects = append(p.list.Objects, ui.Panel(&text.Box{}, theme.Gap, theme.Gap, ui.Paragraph(text.Quiet.Of(p.screen.Say("no_agents")))))
	}
}

// runButtons stop one run and pass its result on.
type runButtons struct {
	panel       *Panel
	ref         api.AgentRef
	agent       api.Agent
	stop, share *ui.Button
}

func newRunButtons(p *Panel, ref api.AgentRef) *runButtons {
	b := &runButtons{panel: p, ref: ref}
	b.stop = ui.NewButton(ui.Plain, p.screen.Say("stop"), func() { p.actions.StopRun(b.ref) }).With(icons.Stop).Compact()
	b.share = ui.NewButton(ui.Plain, "", func() {
		ref, result := b.ref, resultOf(b.agent)
		p.actions.SetPassedOn(ref, result, true)
		p.showShared()
		p.actions.ShareResult(ref, func(err error) {
			if err != nil {
				p.actions.SetPassedOn(ref, result, false)
				p.showShared()
			}
			p.actions.Report(err)
		})
	}).Compact()
	return b
}

func (p *Panel) showShared() {
	for _, row := range p.rows {
		row.show(row.agent, row.open)
	}
	if p.banner != nil {
		p.banner.buttons.show(p.banner.buttons.agent)
	}
	p.screen.Relayout()
}

func (b *runButtons) show(agent api.Agent) {
	b.agent = agent
	result := resultOf(agent)
	b.share.Label, b.share.Icon = b.panel.screen.Say("share_result"), icons.Forward
	if b.share.Disabled = b.panel.actions.PassedOn(b.ref, result); b.share.Disabled {
		b.share.Label, b.share.Icon = b.panel.screen.Say("result_shared"), icons.Check
	}
	ui.ShowIf(agent.Run != nil && agent.State.Active(), b.stop)
	ui.ShowIf(result != "", b.share)
}

// resultOf is empty until a run has a result.
func resultOf(agent api.Agent) string {
	if agent.Run == nil {
		return ""
	}
	if len(agent.Run.Findings) > 0 {
		return cmp.Or(agent.Run.Result, agent.Run.Findings[0].Message)
	}
	return agent.Run.Result
}

type row struct {
	ui.Pressable
	*runButtons
	whole *fyne.Container
	open  bool
}

const lineHeight, inset float32 = 18, 24

func newRow(p *Panel, ref api.AgentRef) *row {
	r := &row{runButtons: newRunButtons(p, ref)}
	r.OnTapped = func() { p.actions.OpenAgent(r.agent) }
	r.Extend(r, r.draw)
	buttons := ui.Flow(theme.Tight, text.Left, r.share, r.stop)
	r.whole = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		height, width := r.HeightFor(size.Width), size.Width-inset-theme.Gap
		below := ui.HeightFor(buttons, width)
		place(buttons, text.Rect{X: inset, Y: height, W: width, H: below})
		if below > 0 {
			height += below + theme.Gap
		}
		place(r, text.Rect{W: size.Width, H: height})
		return height
	}, r, buttons)
	return r
}

func (r *row) show(agent api.Agent, open bool) {
	r.runButtons.show(agent)
	r.Label, r.open = agent.Name, open
}

func (r *row) draw(sheet *text.Sheet, size fyne.Size) {
	screen, agent := r.panel.screen, r.agent
	frame := r.Frame(size, theme.None, theme.Hover, theme.None)
	if r.open {
		frame.Fill = theme.Selected
	}
	sheet.Box(frame)
	words := text.Rect{X: inset, Y: theme.Gap - 2, W: size.Width - inset - theme.Gap, H: lineHeight}
	dot(sheet, theme.Gap, words.Y+lineHeight/2, agent.State)

	when := text.Caption.In(theme.Faint).Of(clock(agent.LastActive, screen.Now()))
	name := words
	name.W -= text.Width(when) + theme.Gap
	sheet.Line(name, text.Left, text.Style{Size: theme.Control, Bold: r.open}.Of(agent.Name))
	sheet.Line(words, text.Right, when)
	words.Y += lineHeight
	sheet.Line(words, text.Left, status(screen, agent))
	if last := lastWords(screen, agent); last.Text != "" {
		words.Y += lineHeight
		sheet.Line(words, text.Left, last)
	}
	sheet.Height = words.Y + lineHeight + theme.Gap - 2
}

// lastWords is the outcome of an agent that has one, and else the last thing it did.
func lastWords(screen *ui.Screen, agent api.Agent) text.Span {
	switch {
	case agent.Problem != nil:
		return text.Caption.In(theme.Danger).Of(screen.Explain(agent.Problem))
	case agent.Run != nil && len(agent.Run.Findings) > 0:
		return text.Caption.In(theme.Warning).Of(screen.SayWith("findings", api.Args{Count: len(agent.Run.Findings)}))
	}
	return text.Caption.In(theme.Faint).Of(strings.TrimLeft(cmp.Or(agent.Activity, resultOf(agent), agent.Task), "# "))
}

// Status says what an agent is and how it stands.
func Status(screen *ui.Screen, agent api.Agent) string {
	kind := screen.Words.Text("agent." + string(agent.Kind))
	if agent.Run != nil {
		kind = screen.Say("run_is." + string(agent.Run.Kind))
	}
	return kind + " · " + screen.Words.Text("agent."+string(agent.State))
}

func status(screen *ui.Screen, agent api.Agent) text.Span {
	if agent.State == api.AgentWaiting {
		return text.Caption.In(theme.Warning).Of(Status(screen, agent))
	}
	return text.Caption.Of(Status(screen, agent))
}

// clock gives a time of day rather than an age, which would need redrawing.
func clock(moment, now time.Time) string {
	switch {
	case moment.IsZero():
		return ""
	case now.Sub(moment) > 20*time.Hour:
		return moment.Local().Format(time.DateOnly)
	}
	return moment.Local().Format("15:04")
}

var likeSession = map[api.AgentState]api.State{
	api.AgentWorking: api.Busy, api.AgentIdle: api.Idle, api.AgentWaiting: api.Waiting,
	api.AgentDone: api.Stopped, api.AgentStopped: api.Stopped, api.AgentFailed: api.Failed,
}

func dot(sheet *text.Sheet, left, middle float32, state api.AgentState) {
	ui.StateDot(sheet, left, middle, likeSession[state])
}
