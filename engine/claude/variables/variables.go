// Package variables tells Claude Code's environment variables from others. It imports nothing of ours, so that clients can use it.
// Its functions take a variable as NAME or as NAME=value.
package variables

import "strings"

// Endpoint is the variable with the address of the API that Claude Code talks to.
const Endpoint = "ANTHROPIC_BASE_URL"

// IsClaudes reports whether a variable configures Claude Code or holds its credentials.
func IsClaudes(variable string) bool {
	return OfBackend(variable) || strings.HasPrefix(variable, "CLAUDE")
}

// OfBackend reports whether a variable belongs with the Endpoint, as a key, a token or a model's name does.
func OfBackend(variable string) bool {
	return strings.HasPrefix(variable, "ANTHROPIC_") || strings.HasPrefix(variable, "CLAUDE_CODE_OAUTH_")
}
