//go:build !windows

package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func loginWith(ctx context.Context, t *testing.T, shell, profile string, own ...string) (map[string]string, error) {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	env, err := LoginEnvironment(ctx, append(own, "HOME="+home, "SHELL="+shell, "PATH=/usr/bin:/bin:/from/app"))
	values := map[string]string{}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		values[name] = value
	}
	return values, err
}

func TestStartUpFilesExtendABareEnvironment(t *testing.T) {
	for _, shell := range []string{"/bin/sh", "/bin/bash"} {
		env, err := loginWith(t.Context(), t, shell, `printf 'Welcome!\nFAKE=banner'
export PATH="/from/profile:$PATH" GREETING='你好
世界
FAKE=line
' EDITOR=vim NUMBER=010
unset GIVEN LANG LC_ALL`, "GIVEN=kept", "EDITOR=nano")
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(env["PATH"], "/from/profile:") || !strings.Contains(env["PATH"], "/from/app") {
			t.Errorf("%s: PATH is %s", shell, env["PATH"])
		}
		if env["GREETING"] != "你好\n世界\nFAKE=line\n" || env["NUMBER"] != "010" || env["GIVEN"] != "kept" || env["EDITOR"] != "vim" || !strings.HasSuffix(env["LANG"], "UTF-8") {
			t.Errorf("%s: got %v", shell, env)
		}
		if all := fmt.Sprint(env); strings.Contains(all, "banner") || strings.Contains(all, "KAIWU_") {
			t.Errorf("%s: the banner or a mark got in: %s", shell, all)
		}
	}
}

func TestTheAppsEndpointStaysAndGetsNoKeyMeantForAnother(t *testing.T) {
	const profile = "export ANTHROPIC_BASE_URL=http://127.0.0.1:2 ANTHROPIC_API_KEY=of-the-shell"
	env, err := loginWith(t.Context(), t, "/bin/sh", profile, "ANTHROPIC_BASE_URL=http://127.0.0.1:1")
	if err != nil || env["ANTHROPIC_BASE_URL"] != "http://127.0.0.1:1" || env["ANTHROPIC_API_KEY"] != "" {
		t.Errorf("started with an endpoint: got %v, %v", env, err)
	}
	env, err = loginWith(t.Context(), t, "/bin/sh", profile)
	if err != nil || env["ANTHROPIC_BASE_URL"] != "http://127.0.0.1:2" || env["ANTHROPIC_API_KEY"] != "of-the-shell" {
		t.Errorf("started with none: got %v, %v", env, err)
	}
}

func TestTheAppsKeyDoesNotGoToTheShellsEndpoint(t *testing.T) {
	const profile = "export ANTHROPIC_BASE_URL=http://127.0.0.1:2 ANTHROPIC_API_KEY=of-the-shell; unset ANTHROPIC_AUTH_TOKEN"
	env, err := loginWith(t.Context(), t, "/bin/sh", profile, "ANTHROPIC_API_KEY=of-the-app", "ANTHROPIC_AUTH_TOKEN=of-the-app")
	if err != nil || env["ANTHROPIC_API_KEY"] != "of-the-shell" || env["ANTHROPIC_AUTH_TOKEN"] != "" {
		t.Errorf("got %v, %v", env, err)
	}
}

func TestABrokenShellLeavesTheAppsOwnEnvironment(t *testing.T) {
	soon, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	env, err := loginWith(soon, t, "/bin/sh", "sleep 600", "GIVEN=kept")
	if !errors.Is(err, context.DeadlineExceeded) || env["GIVEN"] != "kept" {
		t.Errorf("a shell that hangs: got %v, %v", env, err)
	}
	env, err = loginWith(t.Context(), t, "/bin/bash", "exit 0", "GIVEN=kept")
	if err == nil || env["GIVEN"] != "kept" || env["PATH"] != "/usr/bin:/bin:/from/app" {
		t.Errorf("a shell that exits: got %v, %v", env, err)
	}
}

func TestTheJobsEnvironmentSurvivesATerminalServer(t *testing.T) {
	folder := filepath.Join(t.TempDir(), `a=b 'c' $d 项目`)
	program := filepath.Join(folder, "kaiwu")
	err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(program, []byte("#!/bin/sh\ntest \"$KAIWU_HOME\" = \"$1\"\n"), 0o700))
	if err != nil {
		t.Fatal(err)
	}
	// Like a terminal server, env -i hands on nothing of the environment that it was asked from.
	desktop, server := ThisDesktop([]string{"PATH=/usr/bin:/bin"}), TerminalChoice{Custom: []string{"env", "-i"}}
	if err := desktop.OpenTerminal(server, Job{Argv: []string{program, folder}, Env: []string{"KAIWU_HOME=" + folder}}); err != nil {
		t.Errorf("the variable did not arrive: %v", err)
	}
	if err := desktop.OpenTerminal(server, Job{Argv: []string{program, folder}}); err == nil {
		t.Error("a terminal that fails at once was not reported")
	}
}
