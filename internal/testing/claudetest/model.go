// Package claudetest runs the real Claude Code against a scripted model, for tests and the demo.
package claudetest

import "kaiwu/engine/claude/scripted"

// The scripted model's types, so that a test needs one import.
type (
	// Model is the scripted model.
	Model = scripted.Model
	// Prompt is one request that it got.
	Prompt = scripted.Prompt
	// Quota is how much of a subscription it reports as used.
	Quota = scripted.Quota
)

// Suggestion is what the model offers when Claude asks what the user might type next.
const Suggestion = scripted.Suggestion

// The steps of a script.
var (
	Steps    = scripted.Steps
	Bash     = scripted.Bash
	Write    = scripted.Write
	Subagent = scripted.Subagent

	quote = scripted.Quote
)

// NewModel starts a model that takes the last text of each prompt as its script. Close it when done.
func NewModel() *Model { return NewModelWith(Prompt.LastText) }

// NewModelWith starts a model that asks script for the steps of each reply.
func NewModelWith(script func(Prompt) string) *Model {
	model, err := scripted.Start(script)
	if err != nil {
		panic(err) // no test can run without a port on loopback
	}
	return model
}
