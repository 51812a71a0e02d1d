// Package variables tells Claude Code's environment variables from others. It imports nothing of ours, so that clients can use it.
package variables

import "strings"

// IsClaudes reports whether a variable, given as NAME or NAME=value, configures Claude Code or holds its credentials.
func IsClaudes(variable string) bool {
	return strings.HasPrefix(variable, "ANTHROPIC_") || strings.HasPrefix(variable, "CLAUDE")
}
