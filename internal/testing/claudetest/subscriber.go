package claudetest

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"time"
)

// placeholderLogin is no account's. Claude takes it for a Max plan.
const placeholderLogin = `{"claudeAiOauth":{"accessToken":"scripted-model","refreshToken":"none","expiresAt":4102444800000,` +
	`"scopes":["user:inference","user:profile"],"subscriptionType":"max"}}`

// Subscribe makes the user a subscriber with most of the quota left, in place of one with a token.
func (u *User) Subscribe() {
	u.w.t.Helper()
	u.w.Unsetenv("ANTHROPIC_AUTH_TOKEN")
	u.w.WriteFile(filepath.Join(u.w.Home, ".claude", ".credentials.json"), placeholderLogin)
	u.w.Model.SetQuota(Quota{FiveHours: 0.25, SevenDays: 0.1, Reset: time.Now().Add(time.Hour)})

	// A subscriber's Claude asks Anthropic about the account, whatever its base URL. This proxy passes nothing on.
	deadEnd := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		reply.WriteHeader(http.StatusBadGateway)
	}))
	u.w.t.Cleanup(deadEnd.Close)
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"} {
		u.w.Setenv(name, deadEnd.URL)
	}
	u.w.Setenv("NO_PROXY", "127.0.0.1")
	u.w.Setenv("no_proxy", "127.0.0.1")
}
