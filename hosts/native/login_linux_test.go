package native

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheLoginEntryQuotesItsCommandAndKeepsTheUsersEdits(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	path := filepath.Join(config, "autostart", "app.desktop")
	item := LoginItem{ID: "app", Argv: []string{`/opt/开 物/a"b$c\d%e`, "--at-login"}}
	set := func(on bool) string {
		t.Helper()
		if err := item.Set(on); err != nil {
			t.Fatal(err)
		}
		entry, _ := os.ReadFile(path)
		return string(entry)
	}
	entry := set(true)
	if !strings.Contains(entry, "\n"+`Exec="/opt/开 物/a\\"b\\$c\\\\d%%e" "--at-login"`+"\n") {
		t.Errorf("the entry is\n%s", entry)
	}
	if err := os.WriteFile(path, []byte(entry+"Hidden=true\n"), 0o600); err != nil || !strings.Contains(set(true), "Hidden=true") {
		t.Errorf("the user's edit is gone: %v", err)
	}
	if item.Argv[0] = "/moved"; !strings.Contains(set(true), "/moved") {
		t.Error("the entry did not follow the program")
	}
	if set(false)+set(false) != "" {
		t.Error("the entry is still there")
	}
	item.Argv[0] = "/a<b&c"
	if _, _, plist, _ := item.file("darwin"); !strings.Contains(plist, "<array><string>/a&lt;b&amp;c</string><string>--at-login</string></array>") {
		t.Errorf("the launch agent is\n%s", plist)
	}
}
