package launch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"

	"kaiwu/hosts/process"
)

// backendVariables decide which endpoint and account a conversation is sent to.
var backendVariables = []string{
	"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", customHeaders,
	"CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL",
	"CLAUDE_CODE_USE_VERTEX", "ANTHROPIC_VERTEX_BASE_URL", "ANTHROPIC_VERTEX_PROJECT_ID",
	"CLAUDE_CODE_USE_FOUNDRY", "ANTHROPIC_FOUNDRY_BASE_URL", "ANTHROPIC_FOUNDRY_RESOURCE",
}

// Fingerprint differs when env leads to another endpoint or account. It is too short to give a secret away.
func Fingerprint(env []string) string {
	var state struct {
		Account struct {
			ID string `json:"accountUuid"`
		} `json:"oauthAccount"`
	}
	if data, err := os.ReadFile(StateFile(env)); err == nil {
		_ = json.Unmarshal(data, &state) // no readable account is an account too
	}
	parts := []string{state.Account.ID, ClaudeDir(env)}
	for _, name := range backendVariables {
		parts = append(parts, strings.TrimRight(process.Getenv(env, name), "/"))
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:4])
}
