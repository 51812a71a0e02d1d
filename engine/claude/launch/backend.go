package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"kaiwu/internal/process"
)

// hostManaged makes Claude take its endpoint, credentials, models and proxy from its environment alone.
// It then ignores them in every settings file, and also the login that it has stored.
const hostManaged = "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"

const customHeaders = "ANTHROPIC_CUSTOM_HEADERS"

// backendPrefixes begin the variables that name an endpoint, a credential or one provider's models.
var backendPrefixes = []string{
	"ANTHROPIC_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CODE_API_BASE_URL", "CLAUDE_CODE_API_KEY_FILE", "CLAUDE_CODE_HOST_AUTH_",
	"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY", "CLAUDE_CODE_USE_MANTLE",
	"CLAUDE_CODE_USE_ANTHROPIC_", "CLAUDE_CODE_USE_GATEWAY", "CLAUDE_CODE_SUBAGENT_MODEL", "AWS_BEARER_TOKEN_BEDROCK", hostManaged,
}

var proxyVariables = []string{"HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"}

// ReservedVariables are set from a Backend's own fields, never from its Extra.
var ReservedVariables = []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CONFIG_DIR", hostManaged}

func ofBackend(variable string) bool {
	return slices.ContainsFunc(backendPrefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(variable), prefix) })
}

// redirects reports whether a variable decides where requests go, or under whose name.
func redirects(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return ofBackend(name) && !strings.Contains(name, "_MODEL")
}

// Backend is where Claude sends its requests and how it signs them.
type Backend struct {
	BaseURL, APIKey, Token string
	Proxy                  string
	Model, FastModel       string
	ClaudeDir              string
	Extra                  []string // NAME=value
}

// usesStoredLogin holds only for Anthropic's own endpoint, so that login never goes to another.
func (b Backend) usesStoredLogin() bool {
	return b.BaseURL+b.APIKey+b.Token == "" && !slices.ContainsFunc(b.Extra, redirects)
}

// Replace returns env with this backend in place of whatever one it led to.
func (b Backend) Replace(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), ofBackend)
	set := func(value string, names ...string) {
		for _, name := range names {
			if value != "" {
				env = process.Setenv(env, name+"="+value)
			}
		}
	}
	set(b.BaseURL, "ANTHROPIC_BASE_URL")
	set(b.Token, "ANTHROPIC_AUTH_TOKEN")
	set(b.Proxy, proxyVariables...)
	set(b.ClaudeDir, "CLAUDE_CONFIG_DIR")
	set(b.Model, "ANTHROPIC_MODEL")
	// Subagents and errands ask for Claude's models by name, which another maker's backend does not have.
	if !modelAlias().MatchString(b.Model) && !strings.Contains(b.Model, "claude") {
		set(b.Model, "ANTHROPIC_DEFAULT_OPUS_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_HAIKU_MODEL")
	}
	set(b.FastModel, "ANTHROPIC_DEFAULT_HAIKU_MODEL")
	if !b.usesStoredLogin() {
		set("1", hostManaged)
	}
	env = process.Setenv(env, b.Extra...)
	// For ANTHROPIC_API_KEY, Claude's terminal asks whether to use it, and writes its last 20 characters to a file.
	if b.APIKey != "" {
		set(strings.TrimSpace("X-Api-Key: "+b.APIKey+"\n"+process.Getenv(env, customHeaders)), customHeaders)
	}
	return env
}

// Overruled returns a settings file, and the entry in it, that would lead a Claude in dir away from this backend.
// env is from Replace. Only a backend that needs the stored login can be overruled.
func (b Backend) Overruled(env []string, dir string) (file, entry string) {
	if !b.usesStoredLogin() {
		return "", ""
	}
	for _, file := range settingsFiles(env, dir) {
		settings := readBackendSettings(file)
		if settings.Helper != "" {
			return file, "apiKeyHelper"
		}
		for name, value := range settings.Env {
			if string(value) != `""` && (redirects(name) || (b.Proxy != "" && slices.Contains(proxyVariables, name))) {
				return file, name
			}
		}
	}
	return "", ""
}

// Greet has Claude send one short request, with no tools, hooks or retries, and returns the model that answered.
// The error is in Claude's words.
func Greet(ctx context.Context, claude string, env []string) (model string, err error) {
	dir, err := os.MkdirTemp("", "kaiwu-greet") // no project's settings are to run
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, claude, "-p", "Reply with OK.", "--output-format=json", "--system-prompt=This is a connection test.",
		"--tools=", "--strict-mcp-config", "--no-session-persistence", `--settings={"disableAllHooks":true}`)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, process.Setenv(env, "CLAUDE_CODE_MAX_RETRIES=0"), &complaint, time.Second
	output, runErr := cmd.Output()
	output = answerIn(output)

	// With "verbose" in the user's settings, Claude prints a list of messages that ends in the result.
	var results []greeting
	if json.Unmarshal(output, &results) != nil || len(results) == 0 {
		results = make([]greeting, 1)
		err = json.Unmarshal(output, &results[0])
	}
	switch result := results[len(results)-1]; {
	case err != nil:
		return "", errors.New(cmp.Or(strings.TrimSpace(complaint.String()), cmp.Or(runErr, err).Error()))
	case result.Failed:
		return "", errors.New(result.Text)
	default:
		for name := range result.Models {
			model = max(model, name)
		}
		return model, nil
	}
}

type greeting struct {
	Failed bool                `json:"is_error"`
	Text   string              `json:"result"`
	Models map[string]struct{} `json:"modelUsage"`
}
