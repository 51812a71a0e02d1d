package launch

import "kaiwu/engine/api"

// Models returns the models that clients offer by name.
func Models() api.Models {
	return api.Models{Prefix: "claude-", Choices: []api.Model{
		{Alias: "default"}, {Alias: "opus", Label: "Opus"}, {Alias: "sonnet", Label: "Sonnet"}, {Alias: "haiku", Label: "Haiku"},
	}}
}
