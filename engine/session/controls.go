package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
	"kaiwu/engine/settings"
)

// setPatience is how long Set waits for a safe moment. After that the change shows as upcoming.
const setPatience = 5 * time.Second

// Controls changes a session's model, effort and permission mode, each at a moment when that is safe.
type Controls struct{ *state }

// Set changes model, effort or mode for this session.
func (c *Controls) Set(ctx context.Context, wanted api.Controls) error {
	if err := wanted.Check(); err != nil {
		return err
	}
	result := make(chan error, 1)
	err := c.commit(func() error {
		l := c.current.Load()
		switch {
		case l == nil:
			c.record.RestartFor = wanted.Or(c.record.RestartFor)
			result <- nil
		case l.status.Ready && !l.status.Can.LiveControls:
			c.record.RestartFor = wanted.Or(c.record.RestartFor)
			result <- api.RestartRequired.With(describe(wanted))
		case wanted.Mode != "" && l.status.Obstacle == api.ForDialog:
			return api.ControlBlocked.Err()
		default:
			c.record.Upcoming = wanted.Or(c.record.Upcoming)
			l.modeCameWithModel = wanted.Mode != "" && wanted.Model != ""
			l.setters = append(l.setters, result)
			c.releaseSetters(l)
		}
		return nil
	})
	if err != nil {
		return err
	}
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	case <-time.After(setPatience):
	}
	return c.do(func() error {
		if l := c.current.Load(); l != nil {
			l.setters = slices.DeleteFunc(l.setters, func(setter chan error) bool { return setter == result })
		}
		return nil
	})
}

// releaseSetters lets the callers of Set go when all is done that can be done before the turn ends.
func (c *Controls) releaseSetters(l *life) {
	upcoming := c.record.Upcoming
	if upcoming == (api.Controls{}) || ((upcoming.Mode == "" || l.status.Can.SealedTurns) && c.inTurn(l)) {
		l.answerSetters(nil)
	}
}

// tried takes the result of a change that Set asked for.
func (c *Controls) tried(l *life, wanted api.Controls, err error) {
	switch {
	case errors.Is(err, driver.ErrNotNow):
		return
	case err == nil:
		c.record.Chosen = wanted.Or(c.record.Chosen)
		c.record.RestartFor = c.record.RestartFor.Without(wanted)
		if wanted.Mode != "" {
			c.ledger.ModeChosen()
		}
	case api.RestartRequired.Is(err):
		c.record.RestartFor = wanted.Or(c.record.RestartFor)
		err = api.RestartRequired.With(describe(wanted))
	}
	// A later Set may have asked for something else meanwhile.
	if upcoming := c.record.Upcoming; wanted.Or(upcoming) == upcoming {
		c.record.Upcoming = upcoming.Without(wanted)
	}
	if api.UnknownModel.Is(err) && l.modeCameWithModel {
		c.record.Upcoming.Mode = "" // a refused call changes nothing
	}
	if err != nil && len(l.setters) == 0 {
		c.notify(api.AsProblem(err))
	}
	if err != nil {
		l.answerSetters(err)
	}
	c.releaseSetters(l)
}

// modeRefused follows a failed change of mode for a message, or back to the session's own.
func (c *Controls) modeRefused(l *life, step ledger.Step, err error) {
	own, _ := c.ledger.Loan()
	inForce, wanted := l.status.Controls.Mode, describe(api.Controls{Mode: step.Mode})
	switch {
	case !step.Mode.LooserThan(cmp.Or(own, inForce, api.ModeDefault)):
		// Only a stricter mode waits for the restart. A looser one would outlast its message, as the session's own.
		if c.record.RestartFor.Mode = step.Mode; step.Message.ID == "" {
			c.notify(api.RestartRequired.With(wanted))
		}
	case step.Message.ID == "":
		c.notify(api.AsProblem(err))
	case api.RestartRequired.Is(err) && inForce != "" && step.Mode.LooserThan(inForce):
		c.notify(api.NoticeSentAnyway.With(wanted))
	}
}

// warnSentAnyway says, once for each set of controls that waits for a restart, that a message has gone without them.
func (c *Controls) warnSentAnyway(l *life) {
	if wanted := c.record.RestartFor; wanted != l.warnedOf {
		if l.warnedOf = wanted; wanted != (api.Controls{}) {
			c.notify(api.NoticeSentAnyway.With(describe(wanted)))
		}
	}
}

// warnOfUnusedOptions tells the user, once, of settings that this runtime has no use for.
func (c *Controls) warnOfUnusedOptions(l *life) {
	if l.options.MaxThinkingTokens > 0 && !l.status.Can.Options {
		c.notify(api.NoticeOptionNotApplied.With(api.Args{Name: settings.KeyMaxThinkingTokens}))
	}
	if l.options.Advanced != "" && !l.status.Can.Options {
		c.notify(api.NoticeOptionNotApplied.With(api.Args{Name: settings.KeyAdvancedOptions}))
	}
	l.options = driver.Options{}
}

// starting are the controls of the next start. Model and effort are left to Claude unless the user has chosen some.
func (c *Controls) starting() api.Controls {
	record := c.record
	last := api.Controls{Mode: record.OwnMode}.Or(record.Verified).Or(record.Chosen)
	if record.Chosen.Model == "" {
		last.Model = ""
	}
	if record.Chosen.Effort == "" {
		last.Effort = ""
	}
	return record.Upcoming.Or(record.RestartFor).Or(last)
}

func describe(controls api.Controls) api.Args { return api.Args{Value: controls.Values()} }

// nextJob returns the change of controls that can be tried now.
func (c *Controls) nextJob(l *life) job {
	if l == nil || !l.status.Ready || l.status.Obstacle == api.ForDialog {
		return job{}
	}
	upcoming, inTurn := c.record.Upcoming, c.inTurn(l)
	model := job{controls: api.Controls{Model: upcoming.Model, Effort: upcoming.Effort}}
	mode := job{controls: api.Controls{Mode: upcoming.Mode}}
	switch {
	case model != job{} && !inTurn && l.canTry(model.kind()):
		return model
	case mode != job{} && (!l.status.Can.SealedTurns || !inTurn) && c.ledger.AllowsMode(upcoming.Mode) && l.canTry(mode.kind()):
		return mode
	}
	return job{}
}
