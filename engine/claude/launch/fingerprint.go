package launch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"kaiwu/internal/process"
)

// backendVariables decide which endpoint and account a conversation is sent to. Stored fingerprints depend on this very list.
var backendVariables = []string{
	"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", customHeaders,
	"CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL",
	"CLAUDE_CODE_USE_VERTEX", "ANTHROPIC_VERTEX_BASE_URL", "ANTHROPIC_VERTEX_PROJECT_ID",
	"CLAUDE_CODE_USE_FOUNDRY", "ANTHROPIC_FOUNDRY_BASE_URL", "ANTHROPIC_FOUNDRY_RESOURCE",
}

// awsSwitches make Claude sign its requests as the AWS profile. Without one, that profile is for the user's other work.
var awsSwitches = []string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_ANTHROPIC_AWS"}

type account struct {
	ID           string `json:"accountUuid"`
	Organisation string `json:"organizationUuid"`
}

// BackendFingerprint differs when a Claude with env in dir reaches another endpoint or account. It is too short to give a secret away.
// Its first part is all that Kaiwu used to store, and the second also covers the organisation, profiles and Claude's settings files.
func BackendFingerprint(env []string, dir string) string {
	login, applied := readAccount(env), withSettings(env, dir)
	aws := values(applied, awsSwitches...)
	if strings.Join(aws, "") != "" {
		aws = append(aws, values(applied, "AWS_PROFILE")...)
	}
	first := digest([]string{login.ID, ClaudeDir(env)}, values(env, backendVariables...))
	second := digest([]string{login.ID, login.Organisation, ClaudeDir(env)}, values(applied, backendVariables...), values(applied, "ANTHROPIC_PROFILE"), aws)
	return first + "." + second
}

// SameBackend compares a stored fingerprint with a new one, as far as the stored one goes.
func SameBackend(stored, now string) bool {
	first, second, _ := strings.Cut(now, ".")
	if _, storedSecond, found := strings.Cut(stored, "."); found {
		return storedSecond == second
	}
	return stored == first
}

func readAccount(env []string) account {
	var state struct {
		Account account `json:"oauthAccount"`
	}
	if data, err := os.ReadFile(StateFile(env)); err == nil {
		_ = json.Unmarshal(data, &state) // no readable account is an account too
	}
	return state.Account
}

// withSettings returns env as it is once Claude has applied the "env" of its settings files.
func withSettings(env []string, dir string) []string {
	if process.Getenv(env, hostManaged) != "" {
		return env
	}
	for _, file := range settingsFiles(env, dir) {
		for name, value := range readBackendSettings(file).Env {
			text := string(value) // Claude takes a number too
			_ = json.Unmarshal(value, &text)
			env = process.Setenv(env, name+"="+text)
		}
	}
	return env
}

func values(env []string, names ...string) []string {
	found := make([]string, len(names))
	for i, name := range names {
		found[i] = strings.TrimRight(process.Getenv(env, name), "/")
	}
	return found
}

func digest(parts ...[]string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Concat(parts...), "\x00")))
	return hex.EncodeToString(sum[:4])
}
