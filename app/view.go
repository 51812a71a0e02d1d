package app

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/composer"
	"kaiwu/app/transcript"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// view is a conversation with its composer: a session's main one, or the focused view of one of its agents.
type view struct {
	place        *place
	conversation *transcript.View
	blank        *fyne.Container // over a conversation with nothing in it
	composer     *composer.Composer

	shown    api.AgentRef // empty while the view is closed
	followed api.AgentRef // whose conversation is being streamed
	loaded   bool         // its first part has arrived
	unfollow context.CancelFunc
}

func newView(p *place) *view {
	v := &view{place: p, conversation: transcript.New(p.screen), blank: container.NewStack(), unfollow: func() {}}
	v.composer = composer.New(p.screen, composerActions{p.app.Conversations, p.app.pasted, p}, p.app.memory)
	v.composer.Earlier, v.composer.OnKey, v.composer.OnTyped = v.conversation.Prompts, v.key, p.typed
	v.conversation.OnAgent, v.conversation.OnFindClosed = p.openAgent, p.toComposer
	v.composer.OnComments = func() { p.showPanel(changesPanel) }
	v.conversation.OnComment, v.conversation.OnFindings = p.review.Jump, v.composer.OnComments
	return v
}

// key turns the page of the diff, if that is open, or else of the conversation.
func (v *view) key(key fyne.KeyName) bool {
	return v.place.review.Diff.Key(key) || v.conversation.Key(key)
}

func (v *view) parts() []fyne.CanvasObject {
	return []fyne.CanvasObject{v.conversation.Container, v.blank, v.composer.Container}
}

func (v *view) setVisible(visible bool) {
	for _, part := range v.parts() {
		ui.ShowIf(visible && (part == v.composer.Container || !v.place.review.Diff.Visible()), part)
	}
}

// close lets go of the conversation. The draft is kept, and the choice of recipient is not.
func (v *view) close() {
	if v.shown != (api.AgentRef{}) {
		v.shown, v.loaded = api.AgentRef{}, false
		v.follow(v.shown)
		v.conversation.Clear()
	}
}

// show brings the view up to date, and opens it first if it is on something else.
func (v *view) show(session api.Session, agent api.Agent, online bool) {
	v.composer.Configure(v.place.app.engine.Preferences)
	if wanted := (api.AgentRef{Ref: api.Ref{Session: session.ID}, Agent: agent.ID}); wanted != v.shown {
		v.close()
		v.shown = wanted
		v.composer.Open(session, agent)
	} else {
		v.composer.Update(session)
	}
	v.composer.SetComments(v.place.review.Drafts())
	if online {
		v.follow(v.shown)
	} else {
		v.follow(api.AgentRef{})
	}

	activity := ""
	if online && (agent.State == api.AgentWorking || (agent.ID == "" && session.State == api.Busy)) {
		activity = v.place.screen.Say("working")
	}
	v.conversation.ShowSession(session)
	v.conversation.SetActivity(activity)
	if agent.Run != nil {
		v.conversation.SetFindings(agent.Run.Findings)
	}
	if v.blank.Objects = nil; online && v.loaded && v.conversation.Empty() && activity == "" {
		v.explainBlank(session, agent)
	}
}

func (v *view) explainBlank(session api.Session, agent api.Agent) {
	screen := v.place.screen
	switch {
	case agent.ID != "":
		v.blank.Add(ui.Empty(icons.Agents, screen.Say("agent_blank_title"), screen.SayWith("agent_blank_advice", api.Args{Name: agent.Name})))
	case session.State == api.Starting:
		v.blank.Add(ui.Empty(icons.Clock, screen.Say("starting_title"), ui.ShortPath(session.Dir)))
	case session.State == api.Idle && session.Can.Attach:
		v.blank.Add(ui.Empty(icons.Chat, screen.Say("ready_title"), screen.Say("ready_advice")))
	case session.State == api.Idle:
		v.blank.Add(ui.Empty(icons.Chat, screen.Say("ready_title"), screen.Say("ready_advice_here")))
	}
}

// follow streams one conversation into the view, or none for an empty ref.
func (v *view) follow(ref api.AgentRef) {
	if ref == v.followed {
		return
	}
	v.unfollow()
	if v.followed = ref; ref.Session == "" {
		return
	}
	engine := v.place.app.engine
	var ctx context.Context
	ctx, v.unfollow = context.WithCancel(engine.ctx)
	var waiting backlog
	each := func(change api.LogChange) bool {
		if waiting.add(change) {
			engine.do(ctx, func() { v.applyLog(waiting.take()) })
		}
		return true
	}
	go func() {
		var err error
		if ref.Agent == "" {
			err = api.WatchLog.Each(ctx, engine.client, ref.Ref, each)
		} else {
			err = api.WatchAgentLog.Each(ctx, engine.client, ref, each)
		}
		engine.do(ctx, func() {
			if !api.EngineGone.Is(err) && !api.UnknownSession.Is(err) && !api.UnknownAgent.Is(err) { // the mirror tells of those
				v.place.window.showProblem(err)
			}
		})
	}()
}

func (v *view) applyLog(change api.LogChange) {
	wasEmpty := v.conversation.Empty()
	if v.conversation.Apply(change); v.loaded && endsTool(change) {
		v.place.review.Reread()
	}
	if !v.loaded || wasEmpty != v.conversation.Empty() {
		v.loaded = true
		v.place.window.update()
	}
}
