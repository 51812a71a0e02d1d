package launch

import (
	"slices"
	"strings"
)

// What Claude Code 2.1.358 takes, which is more than `claude --help` lists. A flag that is not named here is taken to have no value.
var (
	flagsWithoutTUI = []string{
		"-p", "--print", "-h", "--help", "-v", "--version",
		"--bg", "--background", "--cloud", "--desktop", "--environment", "--tmux",
	}
	subcommands = []string{
		"accept-program", "agents", "attach", "auth", "auto-mode", "daemon", "doctor", "gateway", "import", "install", "kill", "logs",
		"mcp", "plugin", "plugins", "purge", "rc", "remote-control", "respawn", "rm", "setup-token", "stop", "ultrareview", "update", "upgrade",
	}
	flagsWithValue = append([]string{
		"--debug-file", "--effort", "--input-format", "--json-schema", "--max-budget-usd", "--model", "-n", "--name",
		"--output-format", "--permission-mode", "--permission-prompts",
		"--session-id", "--system-prompt-snapshot", "--thinking-display",
	}, lastingValues...)
	flagsWithOptionalValue = append([]string{
		"-d", "--debug", "--from-pr", "--prompt-suggestions", "-r", "--resume", "--teleport", "-w", "--worktree",
	}, lastingOptionalValues...)
	flagsWithList = append([]string{"--file"}, lastingLists...)
)

// OpensTUI reports whether `claude ARGS` on a terminal starts an interactive conversation in that terminal.
func OpensTUI(args []string) bool {
	operandAt := func(i int) bool { return i < len(args) && !strings.HasPrefix(args[i], "-") }
	hasPrompt := false
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		if strings.HasPrefix(arg, "-c") && len(arg) > 2 { // -c is the one short flag that another can follow: -cp
			arg = "-" + arg[2:]
		}
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case operandAt(i):
			if !hasPrompt && slices.Contains(subcommands, arg) {
				return false
			}
			hasPrompt = true
		case slices.Contains(flagsWithoutTUI, name), strings.HasPrefix(arg, "-p"):
			return false
		case slices.Contains(flagsWithValue, arg), slices.Contains(flagsWithOptionalValue, arg) && operandAt(i+1):
			i++
		case slices.Contains(flagsWithList, arg):
			for operandAt(i + 1) {
				i++
			}
		}
	}
	return true
}
