package settings

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kaiwu/engine/api"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func defaults() Settings {
	want := Settings{BusySend: api.Steer, Language: System}
	want.Claude.TerminalHost, want.Claude.ResumeLarge, want.Claude.WorkspaceTrust = Auto, Ask, Ask
	return want
}

func TestMissingFileGivesTheDefaults(t *testing.T) {
	got, err := Load(filepath.Join(t.TempDir(), "none", "settings.toml"))
	if err != nil || got != defaults() {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const clean = "language = 'zh-CN'\n[claude]\nagent_teams = true\npath = '/opt/开物/Claude'\nmax_thinking_tokens = 8000\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := defaults()
	want.Language, want.Claude.AgentTeams, want.Claude.Path, want.Claude.MaxThinkingTokens = "zh-CN", true, "/opt/开物/Claude", 8000
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       utf16,
		"letter case":  "Language = 'ZH_cn'\n[Claude]\nAGENT_TEAMS = True\nPath = '/opt/开物/Claude'\nmax_thinking_tokens = 8_000",
		"stray spaces": " language= ' zh-CN '\n[ claude ]\n\tagent_teams = 'true '\npath = '/opt/开物/Claude '  \nmax_thinking_tokens = '8000'\n\n",
		"inline table": "language = 'zh-CN'\nclaude = { agent_teams = true, path = '/opt/开物/Claude', max_thinking_tokens = 8000 }",
	} {
		if got, err := Load(fileWith(t, text)); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAdvancedOptionsMayStandOnSeveralLines(t *testing.T) {
	got, err := Load(fileWith(t, "\uFEFF[Claude]\r\nAdvanced_Options = '''\r\n {\r\n\t\"maxTurns\": 20\r\n} \r\n'''\r\n"))
	if err != nil || strings.Join(strings.Fields(got.Claude.AdvancedOptions), "") != `{"maxTurns":20}` {
		t.Errorf("got %q, %v", got.Claude.AdvancedOptions, err)
	}
}

func TestALookAlikeCharacterIsNamed(t *testing.T) {
	for text, character := range map[string]string{
		"# 备注\nlanguage =\u00a0'en'\n": "U+00A0",
		"language = “en”\n":            "“",
		"language ＝ 'en'\n":            "＝",
		"\n【claude】\n":                 "【",
		"\u3000language = 'en'\n":      "U+3000",
		"language = 'en'\u3000# 英文\n":  "U+3000",
	} {
		if _, err := Load(fileWith(t, text)); !FileSyntax.Is(err) || !strings.Contains(api.AsProblem(err).Args.Detail, character) {
			t.Errorf("%q: got %+v", text, api.AsProblem(err))
		}
	}
}

func TestMistakeIsReportedWithItsLineAndNeverOverwritten(t *testing.T) {
	for _, test := range []struct {
		text string
		code api.Code
		line int
	}{
		{"# mine\nlanguage = en\n", FileSyntax, 2},
		{"\n\n# \xc4\xe3\xba\xc3\n", FileSyntax, 3},
		{"language = 'en'\nlanguage = 'en'\n", FileSyntax, 2},
		{"language = 'en'\nLanguage = 'zh-CN'\n", FileRepeatsKey, 2},
		{"[claude]\n\nlanguage = 'en'\n", FileUnknownKey, 3},
		{"[claude]\r\nworkspace_trust = 'yes'\r\n", FileBadChoice, 2},
		{"busy_send = ['queue']\n", FileBadChoice, 1},
		{"claude.max_thinking_tokens = -1\n", FileBadNumber, 1},
		{"claude.advanced_options = '[1]'\n", FileBadJSON, 1},
		{`claude.path = "C:\tools\new.exe"`, FileBadText, 1},
		{"claude.path = 3", FileBadText, 1},
	} {
		path := fileWith(t, test.text)
		got, err := Load(path)
		if !test.code.Is(err) || api.AsProblem(err).Args.Line != test.line || got != defaults() {
			t.Errorf("%q: got %+v, %v; want %s on line %d", test.text, got, err, test.code, test.line)
		}
		if err := Set(path, KeyAgentTeams, "true"); !test.code.Is(err) || contents(t, path) != test.text {
			t.Errorf("%q: Set gave %v and left %q", test.text, err, contents(t, path))
		}
	}
}

func TestSetTouchesNothingElse(t *testing.T) {
	for _, test := range []struct{ before, key, value, after string }{
		{"", KeyWorkspaceTrust, "Trust", "[claude]\nworkspace_trust = 'trust'\n"},
		{"# 备注\nLanguage  =  \"en\" # why\n", KeyLanguage, "zh-cn", "# 备注\nLanguage  =  'zh-CN' # why\n"},
		{"[claude]\nagent_teams = TRUE", KeyAgentTeams, "false", "[claude]\nagent_teams = false"},
		{"[claude]\n  path = 'x' # mine\n# end\n", KeyAgentTeams, "true", "[claude]\n  path = 'x' # mine\n  agent_teams = true\n# end\n"},
		{"claude.path = 'x'", KeyAgentTeams, "true", "claude.path = 'x'\nclaude.agent_teams = true\n"},
		{"[claude] # empty\n", KeyMaxThinkingTokens, "0100", "[claude] # empty\nmax_thinking_tokens = 100\n"},
		{"# top\n\n# on claude\n[claude]\n", KeyBusySend, "queue", "# top\n\nbusy_send = 'queue'\n\n# on claude\n[claude]\n"},
		{"\uFEFFlanguage = 'en'\r\n", KeyPath, `C:\it's`, "\uFEFFlanguage = 'en'\r\n\r\n[claude]\r\npath = \"C:\\\\it's\"\r\n"},
		{"language = 'en'\nbusy_send = 'queue'\n", KeyLanguage, "", "busy_send = 'queue'\n"},
		{"language = 'en' # why\n", KeyLanguage, "", "# why\n"},
		{"claude.advanced_options = '''\n{\n}'''\n# end\n", KeyAdvancedOptions, `{"a": 1}`, "claude.advanced_options = '{\"a\": 1}'\n# end\n"},
		{"claude = { path = 'x' }\n", KeyPath, "y", "claude = { path = 'y' }\n"},
	} {
		path := fileWith(t, test.before)
		if err := Set(path, test.key, test.value); err != nil || contents(t, path) != test.after {
			t.Errorf("%q with %s=%s: got %q, %v", test.before, test.key, test.value, contents(t, path), err)
		}
	}
}

func TestSetRefusesWhatItCannotWrite(t *testing.T) {
	const text = "claude = { path = 'x' }\n"
	path := fileWith(t, text)
	for code, setting := range map[api.Code]api.Setting{
		UnknownKey: {Key: "colour", Value: "red"},
		BadChoice:  {Key: KeyBusySend, Value: "later"},
		BadNumber:  {Key: KeyMaxThinkingTokens, Value: "8k"},
		BadJSON:    {Key: KeyAdvancedOptions, Value: "{"},
		BadText:    {Key: KeyPath, Value: "a\nb"},
		EditByHand: {Key: KeyAgentTeams, Value: "true"},
	} {
		if err := Set(path, setting.Key, setting.Value); !code.Is(err) || contents(t, path) != text {
			t.Errorf("%+v: got %v and %q, want %s", setting, err, contents(t, path), code)
		}
	}
}

func TestLinkedFileStaysALink(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "settings.toml")
	if err := os.Symlink(filepath.Join("dotfiles", "kaiwu.toml"), link); err != nil {
		t.Fatal(err)
	}
	for _, language := range []string{"en", "zh-CN"} { // first the target is missing, then it exists
		if err := Set(link, KeyLanguage, language); err != nil {
			t.Fatal(err)
		}
		_, err := os.Readlink(link)
		if got := contents(t, filepath.Join(dir, "dotfiles", "kaiwu.toml")); err != nil || !strings.Contains(got, language) {
			t.Fatalf("target holds %q; link: %v", got, err)
		}
	}
}

func TestChangesAtOnceAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.toml")
	var changes sync.WaitGroup
	for _, setting := range Defaults() {
		if len(setting.Choices) > 0 {
			changes.Go(func() {
				if err := Set(path, setting.Key, setting.Choices[1]); err != nil {
					t.Error(err)
				}
			})
		}
	}
	changes.Wait()
	list, err := List(path)
	if err != nil || len(list) != len(keys) {
		t.Fatalf("got %v, %v", list, err)
	}
	for _, setting := range list {
		if len(setting.Choices) > 0 && setting.Value != setting.Choices[1] {
			t.Errorf("%s is %q", setting.Key, setting.Value)
		}
	}
}

func TestPathMayStartAtHome(t *testing.T) {
	home, _ := os.UserHomeDir()
	got, err := Load(fileWith(t, "claude.path = '~/bin/claude'"))
	if err != nil || got.Claude.Path != filepath.Join(home, "bin", "claude") {
		t.Fatalf("got %q, %v", got.Claude.Path, err)
	}
}
