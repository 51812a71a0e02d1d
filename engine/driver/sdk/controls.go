package sdk

import (
	"context"
	"crypto/rand"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/stream"
)

func (c *claude) write(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.process.Input.Write(line); err != nil {
		return api.NotRunning.With(api.Args{Name: c.Launch.Name})
	}
	return nil
}

// ask makes a request of Claude and waits for the answer.
func ask[Reply any](ctx context.Context, c *claude, control stream.Control[Reply]) (none Reply, err error) {
	id := rand.Text()
	c.Update(func() { c.answers[id] = nil })
	defer c.Update(func() { delete(c.answers, id) })
	// A Claude that has stopped reading must not outlast the patience below. One that has gone ends the wait too.
	go func() { _ = c.write(control.Line(id)) }()
	var answer *stream.Event
	if err := c.Await(ctx, answerPatience, func() bool { answer = c.answers[id]; return answer != nil }); err != nil {
		return none, err
	}
	if answer.Text != "" {
		return none, api.ControlRefused.With(api.Args{Detail: answer.Text})
	}
	return control.Read(*answer), nil
}

// SetMode implements driver.Process.
func (c *claude) SetMode(ctx context.Context, mode api.Mode) error {
	_, err := ask(ctx, c, stream.SetMode(mode))
	if api.ControlRefused.Is(err) {
		return api.ModeUnreachable.With(api.Args{Mode: mode})
	} else if err == nil {
		c.Update(func() { c.Status.Controls.Mode = mode })
	}
	return err
}

// SetModel implements driver.Process.
func (c *claude) SetModel(ctx context.Context, model string, effort api.Effort) error {
	if model != "" {
		offered := false
		c.Update(func() { offered = c.welcome.Offers(model) })
		if !offered && !launch.LooksLikeModel(model) {
			return api.UnknownModel.With(api.Args{Value: model})
		}
		if _, err := ask(ctx, c, stream.SetModel(model)); err != nil {
			return err
		}
	}
	if effort != "" {
		_, _ = ask(ctx, c, stream.SetEffort(effort)) // only the settings say whether it worked
	}
	settings, err := ask(ctx, c, stream.GetSettings())
	if err != nil {
		return api.RestartRequired.Err()
	}
	c.Update(func() {
		c.Status.Controls.Model, c.Status.Controls.Effort = settings.Applied.Model, settings.Applied.Effort
	})
	if effort != "" && settings.Applied.Effort != effort {
		return api.RestartRequired.Err()
	}
	return nil
}

func (c *claude) warnIfThinkingIsUnlimited() {
	model := c.Status.Controls.Model
	if c.Launch.Options.MaxThinkingTokens > 0 && model != c.warnedOfModel && c.welcome.IgnoresThinkingLimit(model) {
		c.warnedOfModel = model
		c.Observer.Notice(api.NoticeThinkingIgnored.With(api.Args{Name: model}))
	}
}
