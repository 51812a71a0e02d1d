// Package launch knows how Claude Code is found and started: its variables, folders and arguments.
package launch

import (
	"path/filepath"

	"kaiwu/engine/api"
	"kaiwu/internal/process"
)

// parentMarks tell a Claude that another one started it; it then keeps no transcript, or will not start.
var parentMarks = []string{
	"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID",
	"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
	"CLAUDE_CODE_EXECPATH", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_ENV_FILE",
	api.SessionVariable,
}

// Environment returns the caller's environment as a Claude of its own gets it, with extra added.
func Environment(caller []string, extra ...string) []string {
	return process.Setenv(process.Unsetenv(caller, parentMarks...), extra...)
}

// ForTerminal adds what makes Claude's screen safe to share on a system, named as in runtime.GOOS.
func ForTerminal(env []string, system string) []string {
	// Without colour, ghost text looks exactly like a draft.
	env = process.Unsetenv(env, "NO_COLOR", "FORCE_COLOR")
	if system == "windows" {
		// Claude otherwise hides the cursor, and Windows' own console then does not say where it is.
		env = process.Setenv(env, "CLAUDE_CODE_NATIVE_CURSOR=1")
	}
	return process.Setenv(env,
		// Otherwise Left on an empty box forks the conversation into a background process.
		"CLAUDE_CODE_DISABLE_AGENT_VIEW=1",
		// A survey leaves the box alive, and takes a lone digit in it for a rating and a letter for consent to an upload.
		"CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY=1",
		// Marks where each frame ends, so that none is read half drawn.
		"CLAUDE_CODE_FORCE_SYNC_OUTPUT=1")
}

// ClaudeDir is where a Claude with this environment keeps its transcripts and status files.
func ClaudeDir(env []string) string {
	if dir := process.Getenv(env, "CLAUDE_CONFIG_DIR"); dir != "" {
		return dir
	}
	return filepath.Join(process.Home(env), ".claude")
}

// StateFile is where Claude records the account and the trusted folders.
func StateFile(env []string) string {
	if dir := process.Getenv(env, "CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Join(dir, ".claude.json")
	}
	return filepath.Join(process.Home(env), ".claude.json")
}
