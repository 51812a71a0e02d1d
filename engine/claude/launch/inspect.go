package launch

import (
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"time"
)

const inspectPatience = 20 * time.Second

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
	if unreadable := json.Unmarshal(output, &login); unreadable == nil || err == nil {
		err = unreadable
	}
	return login.LoggedIn, err
}
