package api

var (
	// ListCommands returns the slash commands that a message to the session can begin with, by name.
	ListCommands = Method[Ref, []Command]("session.commands")
	// DropDraft forgets Session.SavedDraft.
	DropDraft = Method[Ref, None]("terminal.drop")
)

// Command is one of Claude's slash commands, without its slash.
type Command struct {
	Name string `json:"name"`
	// Description is the author's. For one that is BuiltIn the engine leaves it empty and a client fills it in.
	Description string `json:"description"`
	BuiltIn     bool   `json:"built_in"`
}
