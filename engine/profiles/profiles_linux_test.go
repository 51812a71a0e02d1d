package profiles_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/profiles"
	"kaiwu/internal/testing/claudetest"
)

func TestMain(m *testing.M) { claudetest.Main(m) }

// The secrets are made up. Each is longer than the 20 characters of a key that Claude would write down.
const (
	secret    = "sk-profile-7f3k9q2w8x5v1b6n4z0tyrmnop"
	extra     = "extra-value-5d8s2j7c4u9e1y6aghij"
	proxyWord = "proxy-password-0123456789abcdef"
)

// gateway is another endpoint in front of the scripted model. It takes one secret, and notes every request's headers.
type gateway struct {
	*httptest.Server
	mu      sync.Mutex
	headers bytes.Buffer
}

func newGateway(t *testing.T, w *claudetest.World) *gateway {
	model, err := url.Parse(w.Model.URL())
	w.Check(err)
	g, forward := &gateway{}, httputil.NewSingleHostReverseProxy(model)
	g.Server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		_ = r.Header.Write(&g.headers)
		g.mu.Unlock()
		if given := r.Header.Get("X-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); given != secret {
			http.Error(out, fmt.Sprintf(`{"type":"error","error":{"type":"authentication_error","message":"no such key: %s"}}`, given), http.StatusUnauthorized)
			return
		}
		forward.ServeHTTP(out, r)
	}))
	t.Cleanup(func() {
		g.CloseClientConnections()
		g.Close()
	})
	return g
}

// took returns the headers since the last call.
func (g *gateway) took() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	defer g.headers.Reset()
	return g.headers.String()
}

func withKeyring(t *testing.T) (*claudetest.World, claudetest.Process) {
	t.Parallel()
	w := claudetest.NewWorld(t)
	w.Engine() // from before the login that has the keyring
	w.StartBus()
	return w, w.StartKeyring()
}

func add(w *claudetest.World, input string, args ...string) claudetest.Result {
	return w.Run(input, "kaiwu", append([]string{"profile", "add"}, args...)...)
}

// keyringItems counts what the keyring holds for Kaiwu.
func keyringItems(w *claudetest.World) int {
	return strings.Count(w.Run("", "dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets",
		"org.freedesktop.Secret.Service.SearchItems", "dict:string:string:service,Kaiwu").OK(), "object path")
}

func expectNowhere(t *testing.T, w *claudetest.World, secrets ...string) {
	t.Helper()
	places := map[string]string{"kaiwu profile ls": w.Kaiwu("profile", "ls", "--json"), "kaiwu ls": w.Kaiwu("ls", "--json")}
	for _, process := range w.Processes() {
		places[fmt.Sprint("the arguments of process ", process.Pid)] = process.CommandLine
	}
	for _, root := range []string{w.Root, w.KaiwuHome().SocketDir()} {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && filepath.Dir(path) != w.Bin {
				content, _ := os.ReadFile(path) // Claude's scratch files come and go
				places[path] = string(content)
			}
			return nil
		})
	}
	if !strings.Contains(places[profiles.File(w.KaiwuHome())], "keyring_item") {
		t.Fatal("the search did not come by the profiles")
	}
	for place, content := range places {
		for _, secret := range secrets {
			if strings.Contains(content, secret[len(secret)-20:]) {
				t.Errorf("%s is in %s", secret, place)
			}
		}
	}
}

func TestASecretReachesOnlyItsOwnURLAndIsWrittenNowhere(t *testing.T) {
	for runtime, auth := range map[api.Runtime]string{api.Terminal: "api-key", api.SDK: "token"} {
		t.Run(string(runtime), func(t *testing.T) {
			w, _ := withKeyring(t)
			ours, theirs := newGateway(t, w), newGateway(t, w)
			w.Runtime = runtime
			w.Setenv("ANTHROPIC_BASE_URL", theirs.URL)
			w.Setenv("ANTHROPIC_API_KEY", "inherited-key")
			w.Setenv("ANTHROPIC_AUTH_TOKEN", "inherited-token")
			w.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Shell: inherited-header")
			settings := `{"apiKeyHelper": "echo inherited-helper", "env": {"ANTHROPIC_BASE_URL": "` + theirs.URL + `", "ANTHROPIC_AUTH_TOKEN": "inherited-setting"}}`
			w.User.ClaudeSettings(settings)
			w.WriteFile(w.Path(".claude/settings.json"), settings)

			add(w, "\uFEFF"+secret+" \r\nX-Extra: "+extra+"\r\n", "公司", "--base-url", ours.URL+"/", "--auth", auth,
				"--model", "glm-9", "--var", "ANTHROPIC_CUSTOM_HEADERS").OK()
			w.Kaiwu("config", "set", "claude.model", "haiku") // which the profile's own overrules
			session := w.Start("--profile", "公司")
			for _, step := range []string{"first", "after a restart"} {
				session.Ask(step)
				if got := ours.took(); !strings.Contains(got, secret) || !strings.Contains(got, extra) || strings.Contains(got, "inherited") {
					t.Errorf("%s: the profile's URL got\n%s", step, got)
				}
				if screen := session.Try("screen").Stdout; strings.Contains(screen, "/login") {
					t.Errorf("%s: Claude takes itself to be logged out:\n%s", step, screen)
				}
				if model, profile := w.LastPrompt().Model, session.Show().Profile; model != "glm-9" || profile != "公司" {
					t.Errorf("%s: the model is %s and the profile %q", step, model, profile)
				}
				expectNowhere(t, w, secret, extra)
				if step == "first" {
					session.Do("stop")
					w.Kaiwu("engine", "stop")
					session.Do("resume")
					session.Idle()
				}
			}
			if got := theirs.took(); got != "" {
				t.Errorf("the inherited URL got\n%s", got)
			}
		})
	}
}

func TestAProfileIsTestedChangedAndRemoved(t *testing.T) {
	w, _ := withKeyring(t)
	first, second := newGateway(t, w), newGateway(t, w)
	human := w.Terminal("kaiwu", "profile", "add", "work", "--base-url", first.URL)
	human.See("Token (not shown):")
	human.Type("wrong-key\r")
	if status := human.Exit(); status != 0 {
		t.Fatalf("status %d:\n%s", status, human.Screen().Text())
	}
	w.Try("profile", "test", "work").Exits(1, "401", "no such key: ***")

	add(w, secret, "WORK", "--base-url", first.URL).Exits(1, "already", "--replace")
	add(w, secret, "work", "--base-url", first.URL, "--replace").OK()
	add(w, "", "work", "--base-url", first.URL, "--replace", "--model", "glm-9").OK()
	if said := w.Kaiwu("profile", "test", "work"); said != "Connected. glm-9 answered." {
		t.Errorf("the test said %q", said)
	}
	add(w, "", "work", "--base-url", second.URL, "--replace").Exits(1, "another server")

	first.took()
	proxy := strings.Replace(second.URL, "//", "//me@", 1)
	add(w, "\n"+proxyWord, "work", "--base-url", first.URL, "--proxy", proxy, "--replace").OK()
	w.Try("profile", "test", "work") // the gateway is no full proxy, but sees the sign-in
	if got := second.took(); !strings.Contains(got, base64.StdEncoding.EncodeToString([]byte("me:"+proxyWord))) || first.took() != "" {
		t.Errorf("the proxy got\n%s", got)
	}
	expectNowhere(t, w, secret, proxyWord)

	w.Kaiwu("config", "set", "claude.profile", "work")
	w.Try("profile", "rm", "work").Exits(1, "new sessions")
	w.Kaiwu("config", "unset", "claude.profile")
	before := keyringItems(w)
	w.Kaiwu("profile", "rm", "work")
	if after := keyringItems(w); before != 1 || after != 0 {
		t.Errorf("the keyring had %d items and has %d", before, after)
	}
	w.TryNew("--profile", "work").Exits(1, `no profile "work"`)
}

func TestAKeptVariableDoesNotFollowAProfileToAnotherServer(t *testing.T) {
	w, _ := withKeyring(t)
	at := func(address, input string) claudetest.Result {
		return add(w, input, "work", "--base-url", address, "--var", "ANTHROPIC_CUSTOM_HEADERS", "--replace")
	}
	add(w, secret+"\nX-Key: "+extra, "work", "--base-url", "http://127.0.0.1:1", "--var", "ANTHROPIC_CUSTOM_HEADERS").OK()
	at("http://127.0.0.1:1", "new-key").OK()
	at("http://127.0.0.1:2", "new-key").Exits(1, "ANTHROPIC_CUSTOM_HEADERS")
	at("http://127.0.0.1:2", "new-key\nX-Key: new").OK()
}

func TestHistoryHasAProfilesClaudeFolderWithoutASession(t *testing.T) {
	t.Parallel()
	w := claudetest.NewWorld(t)
	dir := w.Folder("second")
	add(w, "", "second", "--auth", "none", "--claude-dir", dir).OK()
	w.Run("said elsewhere", "env", "CLAUDE_CONFIG_DIR="+dir, "claude", "-p").OK()
	w.Expect("said elsewhere")
	if listed := w.Kaiwu("history"); !strings.Contains(listed, "said elsewhere") {
		t.Errorf("the history is\n%s", listed)
	}
}

func TestAProxyPasswordThatEndsTheHostIsRefused(t *testing.T) {
	for _, password := range []string{"123#abc", "123/abc", "?abc"} {
		profile := api.Profile{Name: "x", Credential: api.NoCredential, Proxy: "http://me:" + password + "@localhost:8080"}
		if err := profiles.Check(api.ProfileEdit{Profile: profile}); !profiles.BadProxy.Is(err) {
			t.Errorf("%s: got %v", password, err)
		}
	}
}

func TestWithoutAKeyringAVariableHoldsTheSecret(t *testing.T) {
	t.Parallel()
	w := claudetest.NewWorld(t)
	ours := newGateway(t, w)
	w.Runtime = api.SDK
	add(w, secret, "work", "--base-url", ours.URL).Exits(1, "keyring cannot be used", "environment variable")
	if said := w.Kaiwu("doctor"); !strings.Contains(said, "No system keyring") {
		t.Errorf("doctor said\n%s", said)
	}
	add(w, "", "work", "--base-url", ours.URL, "--secret-env", "WORK_KEY").OK()
	w.Kaiwu("config", "set", "claude.profile", "work")
	if said := w.Kaiwu("doctor"); !strings.Contains(said, `use the profile "work"`) {
		t.Errorf("doctor said\n%s", said)
	}
	w.TryNew().Exits(1, "WORK_KEY", "not set")
	if sessions := w.Sessions(); len(sessions) > 0 {
		t.Fatalf("a session was started: %+v", sessions)
	}

	own := w.Start("--profile", "login")
	own.Do("restart") // a session with no profile does not take the default later
	own.Ask("by the shell's token")
	if got := ours.took(); got != "" {
		t.Errorf("the profile's URL got\n%s", got)
	}
	w.Setenv("WORK_KEY", secret)
	w.Start().Ask("by default")
	if got := ours.took(); !strings.Contains(got, "Bearer "+secret) {
		t.Errorf("the profile's URL got\n%s", got)
	}
}

func TestASilentKeyringStopsOnlyTheStartThatNeedsIt(t *testing.T) {
	w, keyring := withKeyring(t)
	w.Runtime = api.SDK
	add(w, secret, "work", "--base-url", newGateway(t, w).URL).OK()
	w.Check(keyring.Suspend())
	defer func() { w.Check(keyring.Resume()) }()

	waiting := func() bool { return strings.Contains(fmt.Sprint(w.Processes()), "kaiwu keyring") }
	stuck := make(chan claudetest.Result)
	go func() { stuck <- w.TryNew("--profile", "work") }()
	w.Eventually("the keyring to be asked", waiting)
	w.Start().Ask("meanwhile")
	w.Kaiwu("profile", "ls")
	if !waiting() {
		t.Error("other work waited for the keyring")
	}
	if doctor := w.Try("doctor"); doctor.Status != 1 || !strings.Contains(doctor.Stdout, "did not answer") {
		t.Error(doctor)
	}
	(<-stuck).Exits(1, "did not answer within 20 seconds")
	if sessions := w.Sessions(); len(sessions) != 1 || waiting() {
		t.Errorf("%d sessions, and these processes: %v", len(sessions), w.Processes())
	}
}

func TestAProfileOnClaudesLoginRefusesSettingsThatWouldRedirectIt(t *testing.T) {
	t.Parallel()
	w := claudetest.NewWorld(t)
	add(w, "", "second", "--auth", "none", "--claude-dir", w.Folder("second")).OK()
	settings := w.Path(".claude/settings.local.json")
	w.WriteFile(settings, "\uFEFF"+`{"env": {"ANTHROPIC_BASE_URL": "`+w.Model.URL()+`"}}`)
	w.TryNew("--profile", "second").Exits(1, settings, "ANTHROPIC_BASE_URL")
}

func TestBadProfilesAreRefusedWithoutRepeatingASecret(t *testing.T) {
	t.Parallel()
	w := claudetest.NewWorld(t)
	for args, want := range map[string]string{
		"login":                                     "1 to 40",
		"x --base-url api.example.com":              "not a web address",
		"x --base-url http://u:SECRET@localhost":    "cannot hold",
		"x --base-url http://localhost/v1/":         "Use http://localhost.",
		"x --base-url http://localhost --auth none": "needs a key",
		"x --auth SECRET":                           "token, api-key or none",
		"x --proxy socks5://localhost:1":            "no SOCKS",
		"x --proxy http://u:SECRET@localhost":       "cannot hold a secret",
		"x --var A=SECRET":                          "cannot hold a secret",
		"x --secret-env sk-SECRET":                  "not the value",
		"x --var ANTHROPIC_BASE_URL":                "own fields",
		"x --var A --var-env A=B":                   "twice",
		"x":                                         "missing",
	} {
		if result := add(w, "", strings.Fields(args)...); result.Status == 0 || !strings.Contains(result.Stderr, want) || strings.Contains(result.Stderr, "SECRET") {
			t.Errorf("want %q from %v", want, result)
		}
	}
	add(w, "Bearer abc", "x").Exits(1, "holds a space")
	add(w, "one\ntwo\n", "x").Exits(1, "more lines")
	w.Setenv(api.SessionVariable, "k7f3")
	add(w, "", "x", "--auth", "none").Exits(1)
	var list []api.Profile
	if err := json.Unmarshal([]byte(w.Kaiwu("profile", "ls", "--json")), &list); err != nil || list == nil || len(list) > 0 {
		t.Errorf("the profiles are %v, %v", list, err)
	}
}
