package livecheck

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/scripted"
	"kaiwu/engine/settings"
	"kaiwu/internal/process"
)

// What a step can find wrong.
const (
	otherHost      api.Code = "live.other_host"
	wrongMessages  api.Code = "live.wrong_messages"
	wrongOutcome   api.Code = "live.wrong_outcome"
	replyMissing   api.Code = "live.reply_missing"
	draftChanged   api.Code = "live.draft_changed"
	writtenUnasked api.Code = "live.written_unasked"
	notWritten     api.Code = "live.not_written"
	modelUnchanged api.Code = "live.model_unchanged"
	claudeReplaced api.Code = "live.claude_replaced"
	claudeStays    api.Code = "live.claude_stays"
)

type step struct {
	name api.Step
	take func(context.Context) error
	skip bool
}

func (t *trial) steps() []step {
	return []step{
		{name: api.StartStep, take: t.start},
		{name: api.SendStep, take: t.sendLines},
		{name: api.DraftStep, take: t.waitBehindDraft, skip: !t.hasTerminal()},
		{name: api.RequestStep, take: t.allowWrite},
		{name: api.ControlsStep, take: t.changeControls, skip: t.hasTerminal() && !settings.LoadFeatures(t.stage.caller.Env).RuntimeControl},
		{name: api.InterruptStep, take: t.interrupt},
		{name: api.RestartStep, take: t.outliveEngine, skip: !t.hasTerminal()},
		{name: api.StopStep, take: t.stop},
	}
}

func (t *trial) start(ctx context.Context) error {
	if err := os.MkdirAll(t.project, 0o700); err != nil {
		return err
	}
	if _, err := api.SetSetting.Call(ctx, t.session.engine, api.Setting{Key: api.KeyPath, Value: t.stage.claude}); err != nil {
		return err
	}
	wanted := api.NewSession{Caller: t.stage.caller, Dir: t.project, Runtime: api.SDK, Controls: api.Controls{Mode: api.ModeDefault}}
	if t.hasTerminal() {
		wanted.Runtime, wanted.Host = api.Terminal, t.name
	}
	// A session that was made just as the check was called off would be nobody's to stop.
	making, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	made, err := api.New.Call(making, t.session.engine, wanted)
	if err != nil {
		return err
	}
	t.session.ref.Session = made.ID
	now, err := t.session.await(ctx, func(now api.Session) bool { return asks(now, api.TrustRequest) })
	if err != nil {
		return err
	}
	if err := t.session.answer(ctx, now.Requests[0], api.Trust); err != nil {
		return err
	}
	now, err = t.session.awaitReady(ctx)
	t.session.claude = process.Identify(now.PID)
	// The engine falls back from a host or runtime that does not start, which must not pass for that one working.
	if err == nil && (now.Runtime != wanted.Runtime || now.Host != wanted.Host) {
		return otherHost.With(api.Args{Instead: strings.TrimSpace(string(now.Runtime) + " " + now.Host)})
	}
	return err
}

func (t *trial) sendLines(ctx context.Context) error {
	const reply = "收到, got it"
	turn, err := t.ask(ctx, "你好，世界 👋", "", `a "quoted" $word \ and <b>`, scripted.Say(reply))
	if err == nil && !slices.ContainsFunc(turn.Ending, func(entry api.Entry) bool { return strings.Contains(entry.Text, reply) }) {
		return replyMissing.Err()
	}
	return err
}

func (t *trial) waitBehindDraft(ctx context.Context) error {
	user, err := t.seatUser(ctx)
	if err != nil {
		return err
	}
	defer user.leave(ctx)
	draft := t.mark("草稿 draft")
	if err := user.write(ctx, draft); err != nil {
		return err
	}
	t.sent = append(t.sent, draft)
	message, err := t.send(ctx, "behind the draft")
	if err != nil {
		return err
	}
	now, err := t.session.await(ctx, func(now api.Session) bool { return now.Draft != nil || len(now.Pending) == 0 })
	switch {
	case err != nil:
		return err
	case now.Draft == nil || now.Draft.Text != draft:
		return draftChanged.Err()
	}
	if err := user.press(ctx, "\r"); err != nil {
		return err
	}
	_, err = t.finish(ctx, message, api.Completed)
	return err
}

func (t *trial) allowWrite(ctx context.Context) error {
	const content = "allowed"
	file := filepath.Join(t.project, "written.txt")
	message, err := t.send(ctx, "write", scripted.Write(file, content))
	if err != nil {
		return err
	}
	now, err := t.session.await(ctx, func(now api.Session) bool { return asks(now, api.PermissionRequest) || written(file, content) == nil })
	switch {
	case err != nil:
		return err
	case written(file, content) == nil:
		return writtenUnasked.Err()
	}
	if err := t.session.answer(ctx, now.Requests[0], api.Allow); err != nil {
		return err
	}
	if _, err := t.finish(ctx, message, api.Completed); err != nil {
		return err
	}
	return written(file, content)
}

// changeControls sees the new mode by a write that asks nothing, and the new model by the request.
func (t *trial) changeControls(ctx context.Context) error {
	const content = "accepted"
	wanted := api.Controls{Model: scripted.OtherModel, Mode: api.ModeAcceptEdits}
	if _, err := api.Set.Call(ctx, t.session.engine, api.SetControls{Ref: t.session.ref, Controls: wanted}); err != nil {
		return err
	}
	file := filepath.Join(t.project, "accepted.txt")
	if _, err := t.ask(ctx, "write again", scripted.Write(file, content)); err != nil {
		return err
	}
	if _, model := t.received(); !strings.Contains(model, wanted.Model) {
		return modelUnchanged.With(api.Args{Value: wanted.Model, Instead: model})
	}
	return written(file, content)
}

func (t *trial) interrupt(ctx context.Context) error {
	const begun = "at work"
	message, err := t.send(ctx, "go on for ever", scripted.Say(begun), scripted.Gate("never"))
	if err != nil {
		return err
	}
	// Before its first word, an interrupted Claude would take the message back into the input box.
	if err := t.session.awaitReply(ctx, begun); err != nil {
		return err
	}
	if _, err := api.Interrupt.Call(ctx, t.session.engine, t.session.ref); err != nil {
		return err
	}
	_, err = t.finish(ctx, message, api.Interrupted)
	return err
}

func (t *trial) outliveEngine(ctx context.Context) error {
	if err := t.session.engine.StopEngine(ctx); err != nil {
		return err
	}
	if _, err := t.ask(ctx, "after the restart"); err != nil {
		return err
	}
	if !t.session.claude.Alive() {
		return claudeReplaced.Err()
	}
	return nil
}

func (t *trial) stop(ctx context.Context) error {
	if _, err := api.Stop.Call(ctx, t.session.engine, t.session.ref); err != nil {
		return err
	}
	if t.session.claude.Alive() {
		return claudeStays.Err()
	}
	return t.checkReceived() // by now a double would have arrived
}

func written(file, content string) error {
	if found, _ := os.ReadFile(file); string(found) != content {
		return notWritten.Err()
	}
	return nil
}
