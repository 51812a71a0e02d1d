package client

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/variables"
	"kaiwu/engine/homedir"
	"kaiwu/internal/daemon"
)

// startEngine returns once an engine serves the home: the one that it started, or another that was quicker.
func (c *Client) startEngine(ctx context.Context) error {
	stdout, err := daemon.Start(ctx, c.Program, []string{"engine", "run"}, engineEnvironment(c.Home))
	if err != nil {
		return api.EngineStartFailed.Because(err)
	}
	defer stdout.Close()
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()

	var started api.Started
	if err := json.NewDecoder(stdout).Decode(&started); err != nil {
		return api.EngineGone.Because(err)
	}
	if started.Problem != nil {
		return started.Problem
	}
	return nil
}

// engineEnvironment keeps one caller's credentials and session out of a process that serves all callers.
func engineEnvironment(home homedir.Home) []string {
	var env []string
	for _, variable := range os.Environ() {
		if !variables.IsClaudes(variable) && !strings.HasPrefix(variable, api.SessionVariable+"=") {
			env = append(env, variable)
		}
	}
	return append(env, home.Environment()...)
}
