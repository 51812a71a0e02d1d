package api

// The methods that describe what is installed for a caller.
var (
	// InspectClaude fails if no Claude Code is found, or if it does not run.
	InspectClaude = Method[Caller, Installation]("claude.inspect")
	InspectHosts  = Method[Caller, Hosts]("hosts.inspect")
)

// Installation is the Claude Code that a session would run.
type Installation struct {
	Path     string `json:"path"`
	Version  string `json:"version"`
	LoggedIn bool   `json:"logged_in"`
}

// Hosts says where a terminal session could run.
type Hosts struct {
	// Allowed is false where the feature flags turn the terminal runtime off.
	Allowed bool `json:"allowed"`
	// Automatic is the host that "auto" stands for.
	Automatic string `json:"automatic"`
	// Unavailable has the reason for each host that cannot be used.
	Unavailable map[string]*Problem `json:"unavailable"`
}
