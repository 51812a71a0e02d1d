package client

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/variables"
	"kaiwu/engine/homedir"
	"kaiwu/internal/process"
)

// startEngine returns once an engine serves the home: the one that it started, or another that was quicker.
func (c *Client) startEngine(ctx context.Context) error {
	engine := exec.Command(c.Program, "engine", "run") //nolint:noctx // it outlives this call
	engine.Env = engineEnvironment(c.Home)
	process.Detach(engine)
	stdout, err := engine.StdoutPipe()
	if err == nil {
		err = engine.Start()
	}
	if err != nil {
		return api.EngineStartFailed.Because(err)
	}
	defer func() { go func() { _ = engine.Wait() }() }()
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
