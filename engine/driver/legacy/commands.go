package legacy

import (
	"cmp"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver/headless"
	"kaiwu/engine/evidence"
)

// Claude passes a /name that it does not know on to the model, and lists its commands only once a turn has begun.
// The list lacks aliases such as /cost. So a name that is not on it is tried all the same, and is
// stopped if it gets as far as the prompt hook, which Claude's built-in commands never do.

// learnCommands asks Claude for its commands, unless this one is known.
func (c *claude) learnCommands(command string) {
	c.inquire(func() bool { return command != "" && !slices.Contains(c.commands, command) })
}

// learnMode asks Claude which mode its settings give it, unless the mode is known. It reports whether it had to.
func (c *claude) learnMode() (asked bool) {
	c.inquire(func() bool {
		asked = c.Status.Controls.Mode == ""
		return asked
	})
	c.Update(func() {
		if asked {
			c.Status.Controls.Mode = cmp.Or(c.Status.Controls.Mode, api.ModeDefault)
		}
	})
	return asked
}

// inquire starts a Claude that only says what it would begin a turn with.
func (c *claude) inquire(needed func() bool) {
	var process *headless.Process
	c.Update(func() {
		if c.turn == nil && needed() {
			process, _ = c.Spawn(c.Launch.Env, stream.ListCommandsFlags()) // the turn's own start says why not
		}
	})
	if process == nil {
		return
	}
	process.Finish(stream.ListCommandsPrompt)
	_ = process.Listen(func(event stream.Event) {
		if event.Kind == stream.TurnBegan {
			c.commands, c.Status.Controls.Mode = event.Commands, cmp.Or(c.Status.Controls.Mode, event.Controls.Mode)
		}
	})
}

func (c *claude) guardCommand(t *turn, text string) []byte {
	if prompt.Command(text) != t.message.Command {
		return nil
	}
	unknown := api.UnknownCommand.With(api.Args{Value: t.message.Command})
	c.Update(func() { c.Reporter.Add(evidence.Rejected{Message: t.message.Message, Problem: unknown}) })
	return hooks.BlockPrompt(c.Runtime.Say(unknown))
}
