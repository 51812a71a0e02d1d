package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"time"

	"kaiwu/internal/pattern"
)

const inspectPatience = 20 * time.Second

// A launcher script may print lines of its own around what Claude says.
var (
	versionLine = pattern.Lazy(`(?m)^(\S+) \(Claude Code\)`)
	answerStart = pattern.Lazy(`(?m)^\[?\{`)
)

// answerIn returns the first JSON object, or list of objects, that begins a line. Without one, it returns the whole output.
func answerIn(output []byte) []byte {
	for _, start := range answerStart().FindAllIndex(output, -1) {
		var answer json.RawMessage
		if json.NewDecoder(bytes.NewReader(output[start[0]:])).Decode(&answer) == nil {
			return answer
		}
	}
	return output
}

func ask(ctx context.Context, claude string, env []string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, inspectPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, claude, args...)
	cmd.Env, cmd.WaitDelay = env, time.Second
	return cmd.Output()
}

// Version returns what Claude says its version is.
func Version(ctx context.Context, claude string, env []string) (string, error) {
	output, err := ask(ctx, claude, env, "--version")
	if found := versionLine().FindSubmatch(output); found != nil {
		return string(found[1]), err
	}
	version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	return version, err
}

// LoggedIn reports whether Claude has credentials. It does not try them.
func LoggedIn(ctx context.Context, claude string, env []string) (bool, error) {
	var login struct {
		LoggedIn bool `json:"loggedIn"`
	}
	// Without a login Claude prints its answer and then fails.
	output, err := ask(ctx, claude, env, "auth", "status")
	if unreadable := json.Unmarshal(answerIn(output), &login); unreadable == nil || err == nil {
		err = unreadable
	}
	return login.LoggedIn, err
}

// DescribeBackend returns Claude's own words on where it sends its requests, the base URL among them.
func DescribeBackend(ctx context.Context, claude string, env []string) ([]byte, error) {
	return ask(ctx, claude, env, "auth", "status", "--text")
}
