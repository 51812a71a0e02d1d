package launch

import (
	"encoding/json"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/permission"
	"kaiwu/internal/pattern"
)

// Arguments returns the flags that start Claude with these controls, resuming conversation if it is not empty.
func Arguments(controls api.Controls, conversation string) []string {
	var args []string
	for _, flag := range [][2]string{
		{"--model", controls.Model},
		{"--effort", string(controls.Effort)},
		{"--permission-mode", string(controls.Mode)},
		{"--resume", conversation},
	} {
		if flag[1] != "" {
			args = append(args, flag[0]+"="+flag[1])
		}
	}
	return args
}

// AllowReading returns the flag that lets Claude read below dir without asking. --add-dir would ask for trust.
func AllowReading(dir string) string {
	return "--allowedTools=Read(" + permission.RulePath(dir) + "/**)"
}

// Flags that set up a session, as opposed to saying how it begins, by the number of values they take.
var (
	lastingSwitches = []string{
		"--allow-dangerously-skip-permissions", "--bare", "--brief", "--chrome", "--no-chrome", "--ide",
		"--disable-slash-commands", "--restricted", "--safe-mode", "--strict-mcp-config", "--verbose",
	}
	lastingValues = []string{
		"--advisor", "--agent", "--agents", "--append-system-prompt", "--append-system-prompt-file", "--autocompact",
		"--fallback-model", "--plugin-dir", "--plugin-url", "--remote-control-session-name-prefix",
		"--setting-sources", "--settings", "--system-prompt", "--system-prompt-file",
	}
	lastingLists = []string{
		"--add-dir", "--allowedTools", "--allowed-tools", "--betas", "--channels", "--dangerously-load-development-channels",
		"--disallowedTools", "--disallowed-tools", "--mcp-config", "--tools",
	}
	lastingOptionalValues = []string{"--remote-control", "--rc"}
)

// UserArguments is what Kaiwu needs to know of the arguments that a user gave to Claude.
type UserArguments struct {
	// Lasting are given again at a resume. A first prompt is not among them.
	Lasting  []string
	Controls api.Controls
	// Withheld means that variables or headers were taken out of inline JSON in those, which is stored.
	Withheld bool
	// Conversation is the one that they resume in place.
	Conversation string
}

// ReadArguments reads the arguments of `kaiwu claude`.
func ReadArguments(args []string) UserArguments {
	read := readArguments(args)
	for i, arg := range read.Lasting {
		if start := strings.Index(arg, "{"); start >= 0 && secretKeys().MatchString(arg) {
			read.Lasting[i], read.Withheld = arg[:start]+withoutSecrets(arg[start:]), true
		}
	}
	return read
}

var secretKeys = pattern.Lazy(`"(env|headers)"\s*:`)

// withoutSecrets removes those keys at any depth of a JSON object.
func withoutSecrets(value string) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(value), &fields) != nil {
		return "{}"
	}
	delete(fields, "env")
	delete(fields, "headers")
	for name, field := range fields {
		if secretKeys().Match(field) {
			fields[name] = json.RawMessage(withoutSecrets(string(field)))
		}
	}
	data, _ := json.Marshal(fields)
	return string(data)
}

func readArguments(args []string) UserArguments {
	var read UserArguments
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		var following []string
		if !joined {
			following = valuesAt(args[i+1:])
		}
		if len(following) > 0 {
			value = following[0]
		}
		switch {
		case arg == "--":
			return read
		case slices.Contains(lastingSwitches, name), slices.Contains(lastingOptionalValues, name) && value == "":
			read.Lasting = append(read.Lasting, arg)
		case slices.Contains(lastingValues, name), slices.Contains(lastingOptionalValues, name):
			read.Lasting = append(read.Lasting, name+"="+value)
		case slices.Contains(lastingLists, name):
			read.Lasting = append(append(read.Lasting, arg), following...)
		case name == "--dangerously-skip-permissions":
			read.Controls.Mode = api.ModeBypass
			read.Lasting = append(read.Lasting, "--allow-dangerously-skip-permissions")
		case name == "--permission-mode":
			read.Controls.Mode = api.Mode(strings.Replace(value, "manual", string(api.ModeDefault), 1))
		case name == "--model":
			read.Controls.Model = value
		case name == "--effort":
			read.Controls.Effort = api.Effort(value)
		case (name == "--resume" || name == "-r") && !slices.Contains(args, "--fork-session"):
			read.Conversation = value
		}
	}
	return read
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") && !strings.ContainsAny(arg, " \n") }

// valuesAt returns the arguments up to the next flag.
func valuesAt(args []string) []string {
	if end := slices.IndexFunc(args, isFlag); end >= 0 {
		return args[:end]
	}
	return args
}
