package hooks

// RestartsClaude reports whether the /command makes Claude start itself again. A new SessionStart is the only sign that it ran.
func RestartsClaude(command string) bool { return command == "/tui" }
