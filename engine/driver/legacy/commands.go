package legacy

import (
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/headless"
)

// Claude passes a /name that it does not know on to the model, and lists its commands only once a turn has begun.
// The list lacks aliases such as /cost. So a name that is not on it is tried all the same, and is
// stopped if it gets as far as the prompt hook, which Claude's built-in commands never do.

// learnCommands asks a Claude that does nothing else for its commands, unless this one is known.
func (c *claude) learnCommands(command string) {
	var process *headless.Process
	c.Update(func() {
		if command != "" && c.turn == nil && !slices.Contains(c.commands, command) {
			process, _ = c.Spawn(c.Launch.Env, stream.ListCommandsFlags()) // the turn's own start says why not
		}
	})
	if process == nil {
		return
	}
	process.Finish(stream.ListCommandsPrompt)
	_ = process.Listen(func(event stream.Event) {
		if event.Kind == stream.TurnBegan {
			c.commands = event.Commands
		}
	})
}

func (c *claude) guardCommand(t *turn, text string) []byte {
	if prompt.Command(text) != t.flight.Command {
		return nil
	}
	unknown := api.UnknownCommand.With(api.Args{Value: t.flight.Command})
	c.Update(func() { c.Land(t.flight, driver.Refused, unknown) })
	return hooks.BlockPrompt(c.Runtime.Say(unknown))
}
