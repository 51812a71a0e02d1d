package scripted

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/variables"
	"kaiwu/internal/process"
)

// settingsPath ends the model's address in a Home's settings file, and nowhere else. A Claude that names
// this address has read that file, and so is neither using the user's own folder nor overruled by an administrator.
const settingsPath = "/scratch"

// OtherModel is the alias of a model that no Claude starts with. Its full name contains it.
const OtherModel = "haiku"

// ErrLedElsewhere says that a Claude would not talk to the scripted model, or not keep to the scratch home.
var ErrLedElsewhere = errors.New("this Claude Code does not follow the scratch home's settings")

// machineVariables describe the system and lead to its programs. None holds a secret or a user's settings.
var machineVariables = []string{
	"PATH", "SHELL", "TERM", "COLORTERM", "USER", "LOGNAME", "LD_LIBRARY_PATH", "NIX_LD", "NIX_LD_LIBRARY_PATH",
	"SystemRoot", "SystemDrive", "windir", "ComSpec", "PATHEXT", "OS", "USERNAME", "PROCESSOR_ARCHITECTURE",
	"ProgramData", "ProgramFiles", "ProgramFiles(x86)", "CLAUDE_CODE_GIT_BASH_PATH",
}

// Home is a scratch user's folder, in which Claude is past its first run and talks to a Model alone.
type Home struct {
	// Env is the whole environment for a Claude in it.
	Env   []string
	model *Model
}

// NewHome sets one up in dir. Of the caller's environment it keeps only what describes the machine.
func NewHome(dir string, model *Model, caller []string) (Home, error) {
	temp, config := filepath.Join(dir, "tmp"), filepath.Join(dir, ".claude")
	backend := []string{
		"ANTHROPIC_AUTH_TOKEN=placeholder", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		// The model passes nothing on, so as a proxy it keeps Claude off the network.
		"HTTPS_PROXY=" + model.URL(), "https_proxy=" + model.URL(), "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	}
	env := append(process.Only(caller, machineVariables...), process.Locale(caller)...)
	env = process.Setenv(env, append(backend, variables.Endpoint+"="+model.URL(),
		"HOME="+dir, "USERPROFILE="+dir, "APPDATA="+dir, "LOCALAPPDATA="+dir, "TMPDIR="+temp, "TEMP="+temp, "TMP="+temp,
		// With this, Claude on a Mac also looks for its login under another name in the keychain.
		"CLAUDE_CONFIG_DIR="+config)...)

	// A launcher script can change the environment, but Claude's settings overrule that.
	settings := struct {
		Env map[string]string `json:"env"`
	}{map[string]string{variables.Endpoint: model.URL() + settingsPath}}
	for _, variable := range backend {
		name, value, _ := strings.Cut(variable, "=")
		settings.Env[name] = value
	}
	text, err := json.Marshal(settings)
	return Home{Env: env, model: model}, errors.Join(err,
		os.MkdirAll(temp, 0o700), os.MkdirAll(config, 0o700),
		os.WriteFile(filepath.Join(config, "settings.json"), text, 0o600),
		os.WriteFile(launch.StateFile(env), []byte(`{"hasCompletedOnboarding":true}`), 0o600))
}

// Admit asks a Claude where it would send its requests, which costs none. It fails unless that is the model.
func (h Home) Admit(ctx context.Context, claude string) error {
	backend, err := launch.DescribeBackend(ctx, claude, h.Env)
	switch {
	case bytes.Contains(backend, []byte(h.model.URL()+settingsPath)):
		return nil
	case err != nil && len(backend) == 0:
		return err
	}
	return ErrLedElsewhere
}
