package stream

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"kaiwu/internal/process"
)

// outputFlags also ask for the model's thinking, which newer models leave out otherwise.
func outputFlags(more ...string) []string {
	return append([]string{"--output-format=stream-json", "--verbose", "--include-partial-messages", "--thinking-display=summarized"}, more...)
}

// OneTurnFlags make Claude read one prompt, as plain text, up to the end of its input.
func OneTurnFlags() []string { return outputFlags("--print") }

// ListCommandsFlags and ListCommandsPrompt give a TurnBegan event, and reach no model, hook or transcript.
func ListCommandsFlags() []string {
	return append(OneTurnFlags(), "--no-session-persistence", `--settings={"disableAllHooks":true}`)
}

// ListCommandsPrompt is a command that every version has, and that does nothing in a new conversation.
const ListCommandsPrompt = "/clear"

// TwoWayFlags make Claude read lines, and ask for permissions in its output. No limit on thinking is 0.
func TwoWayFlags(maxThinkingTokens int) []string {
	flags := outputFlags("--input-format=stream-json", "--permission-prompt-tool=stdio")
	if maxThinkingTokens > 0 {
		flags = append(flags, "--max-thinking-tokens="+strconv.Itoa(maxThinkingTokens))
	}
	return flags
}

// TwoWayEnvironment returns env with what goes with TwoWayFlags.
func TwoWayEnvironment(env []string, checkpoints bool) []string {
	return process.Setenv(env, "CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS=1",
		"CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING="+strconv.FormatBool(checkpoints))
}

// RecordAtOnce returns env with what makes Claude write a prompt down before it asks the model, and not some 100 ms
// later. A Claude that dies in between leaves the prompt's fate unknown.
func RecordAtOnce(env []string) []string { return process.Setenv(env, "CLAUDE_CODE_EAGER_FLUSH=1") }

// AllowFlags let Claude use what these permission rules match without asking, and write them into dir.
// --allowedTools would not do: Claude splits it at spaces after any ")", so a word of a command could allow a whole tool.
func AllowFlags(dir string, rules []string) ([]string, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	list, _ := json.Marshal(rules)
	path := filepath.Join(dir, "allowed.json")
	return []string{"--settings=" + path}, os.WriteFile(path, []byte(`{"permissions":{"allow":`+string(list)+`}}`), 0o600)
}
