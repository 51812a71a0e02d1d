package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheLastSettingsHoldKaiwusAndTheUsers(t *testing.T) {
	const (
		own    = `--settings={"permissions":{"allow":["Read"]}}`
		users  = `{"env":{"A":"secret"},"permissions":{"allow":["Grep"]}}`
		joined = `{"env":{"A":"secret"},"permissions":{"allow":["Grep","Read"]}}`
	)
	dir, private := t.TempDir(), t.TempDir()
	got, err := Join([]string{own}, []string{"--settings={}", "--settings", users, "hello", "--", "--settings=x"}, dir, private)
	if want := []string{own, "--settings={}", "--settings", joined, "hello", "--", "--settings=x"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("inline: got %q, %v", got, err)
	}
	if files, _ := os.ReadDir(private); len(files) > 0 {
		t.Error("inline settings were written to the disk")
	}

	write(t, filepath.Join(dir, "mine.json"), "\ufeff"+users+"\r\n")
	got, err = Join([]string{own}, []string{"--settings=mine.json"}, dir, private)
	if err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(strings.TrimPrefix(got[1], "--settings=")); string(text) != joined {
		t.Errorf("a file: got %q, which holds %s", got, text)
	}

	for _, bad := range []string{"missing.json", `{"env":`} {
		if _, err := Join([]string{own}, []string{"--settings", bad}, dir, private); !SettingsUnreadable.Is(err) {
			t.Errorf("%s: got %v", bad, err)
		}
		if _, err := Join(nil, []string{"--settings", bad}, dir, private); err != nil {
			t.Errorf("%s is for Claude to judge when Kaiwu has no settings: %v", bad, err)
		}
	}
}

func TestTheOrganisationsServerCanForbidSideloading(t *testing.T) {
	dir := t.TempDir()
	for settings, want := range map[string]bool{`{"disableSideloadFlags":true}`: true, `{"disableSideloadFlags": false}`: false} {
		write(t, filepath.Join(dir, "remote-settings.json"), settings)
		if got := ForbidsSideloading([]string{"CLAUDE_CONFIG_DIR=" + dir}); got != want {
			t.Errorf("%s: got %t", settings, got)
		}
	}
}
