package launch

import (
	"reflect"
	"testing"

	"kaiwu/engine/api"
)

func TestAResumeRepeatsTheSetUpButNotTheBeginning(t *testing.T) {
	got := ReadArguments([]string{
		"fix the bug", "--add-dir", "../a", "../b", "--model", "opus", "--permission-mode=manual",
		"--append-system-prompt", "- be brief", "-r", "1234", "--verbose", "--", "--bare",
	})
	want := UserArguments{
		Lasting:      []string{"--add-dir", "../a", "../b", "--append-system-prompt=- be brief", "--verbose"},
		Controls:     api.Controls{Model: "opus", Mode: api.ModeDefault},
		Conversation: "1234",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestAForkOpensNoExistingConversation(t *testing.T) {
	if got := ReadArguments([]string{"--resume", "1234", "--fork-session"}).Conversation; got != "" {
		t.Errorf("got %q", got)
	}
}

func TestPickerRowsAreFoundByAliasOrID(t *testing.T) {
	for model, want := range map[string]bool{
		"sonnet": true, "claude-sonnet-5-6": true, "claude-sonnet-5-6-20261101": true,
		"claude-sonnet-5": false, "claude-sonnet-4-5": false, "opus": false,
	} {
		if got := PickerRowIs(model, "Sonnet", "Sonnet 5.6 · Most efficient"); got != want {
			t.Errorf("%s: got %t", model, got)
		}
	}
}

func TestSecretsInInlineJSONDoNotLast(t *testing.T) {
	got := ReadArguments([]string{
		"--settings", `{"env":{"TOKEN":"secret"},"permissions":{"deny":["Bash"]}}`,
		"--mcp-config", `{"mcpServers":{"a":{"url":"u","headers":{"Authorization":"secret"}}}}`,
	})
	want := []string{`--settings={"permissions":{"deny":["Bash"]}}`, "--mcp-config", `{"mcpServers":{"a":{"url":"u"}}}`}
	if !got.Withheld || !reflect.DeepEqual(got.Lasting, want) {
		t.Errorf("got %+v", got)
	}
}

func TestChannelsTheAdvisorAndRemoteControlLast(t *testing.T) {
	got := ReadArguments([]string{"--channels", "plugin:a", "plugin:b", "--advisor", "opus", "--remote-control", "desk", "hello", "--rc"}).Lasting
	if want := []string{"--channels", "plugin:a", "plugin:b", "--advisor=opus", "--remote-control=desk", "--rc"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestReadingIsAllowedBelowAFolderOfAnySystem(t *testing.T) {
	for dir, want := range map[string]string{
		"/home/me/files":    "--allowedTools=Read(//home/me/files/**)",
		`C:\Users\me\files`: "--allowedTools=Read(//c/Users/me/files/**)",
	} {
		if got := AllowReading(dir); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
