package keymap

import (
	"strings"
	"testing"

	"kaiwu/engine/api"
)

// file takes pairs of a context and its entries.
func file(pairs ...string) string {
	var blocks []string
	for i := 0; i < len(pairs); i += 2 {
		blocks = append(blocks, `{"context": "`+pairs[i]+`", "bindings": {`+pairs[i+1]+`}}`)
	}
	return `{"bindings": [` + strings.Join(blocks, ",\n") + `]}`
}

const ctrlQ, escape = "\x1b[113;5u", "\x1b[27u"

func TestEveryActionHasAKeyByDefault(t *testing.T) {
	keys, problem := Parse("", nil)
	for action := range ways {
		if keys[action] == "" {
			t.Errorf("%s has no key", action)
		}
	}
	if problem != nil || keys[QueueSubmit] != "\x18\r" || !keys.ConfirmsNoDialog(QueueSubmit) || keys.ConfirmsNoDialog(Submit) {
		t.Errorf("got %q, %v", keys, problem)
	}
}

func TestKeysFollowTheFile(t *testing.T) {
	const moved = `"escape": null, "ctrl+q": "chat:cancel"`
	for name, c := range map[string]struct {
		content string
		action  Action
		want    string
	}{
		"moved":                    {file("Chat", moved), Interrupt, ctrlQ},
		"saved on Windows":         {"\ufeff" + strings.ReplaceAll(file("Task", "", "Chat", moved), "\n", "\r\n"), Interrupt, ctrlQ},
		"other names":              {file("Chat", `"ESC": null, "Control+Q": "chat:cancel"`), Interrupt, ctrlQ},
		"added to the default":     {file("Chat", `"ctrl+q": "chat:cancel"`), Interrupt, escape},
		"bound globally":           {file("Global", moved), Interrupt, ctrlQ},
		"overruled later":          {file("Chat", moved, "Global", `"ctrl+q": null`), Interrupt, ""},
		"taken in another place":   {file("Transcript", `"escape": "transcript:exit"`), Interrupt, escape},
		"the menu's own Esc":       {file("Autocomplete", `"escape": "autocomplete:dismiss"`), Interrupt, escape},
		"a reserved key":           {file("Chat", `"escape": null, "ctrl+c": "chat:cancel"`), Interrupt, ""},
		"a survey's digit":         {file("Chat", `"escape": null, "1": "chat:cancel"`), Interrupt, ""},
		"a key of a blocked card":  {file("Chat", `"escape": null, "ctrl+x y": "chat:cancel"`), Interrupt, ""},
		"a card takes the key":     {file("PermissionPrompt", `"ctrl+x enter": "permissionPrompt:allowBlocked"`), QueueSubmit, ""},
		"a card takes an edit key": {file("PermissionPrompt", `"ctrl+a": "permissionPrompt:allowBlockedOnce"`), LineStart, "\x1b[97;6u"},
		"an unbound edit key":      {file("Chat", `"ctrl+u": null`), KillBack, "\x1b[117;5u"},
		"a chord's first key":      {file("Global", `"ctrl+k ctrl+t": "app:toggleTodos"`), KillForward, "\x1b[107;6u"},
		"an unbound chord":         {file("Global", `"ctrl+k ctrl+t": null`), KillForward, "\x1b[107;5u"},
		"no stand-in is left":      {file("Chat", `"end": "chat:stash", "shift+end": "command:clear"`), End, ""},
		"a move that would accept": {file("Confirmation", `"down": "confirm:yes"`), Next, "\x1b[110;5u"},
		"a letter in a picker":     {file("ModelPicker", `"s": null, "X": "modelPicker:thisSessionOnly"`), SessionOnly, "X"},
	} {
		if keys, problem := Parse("", []byte(c.content)); keys[c.action] != c.want || problem != nil {
			t.Errorf("%s: %s is %q (problem: %v), want %q", name, c.action, keys[c.action], problem, c.want)
		}
	}
}

func TestWhatClaudeIgnoresIsIgnoredAndNamed(t *testing.T) {
	const unbound = `"escape": null`
	for content, want := range map[string]api.Code{
		file("Chat", unbound+","):           NotJSON,
		"// mine\n" + file("Chat", unbound): NotJSON,
		`{"bindings": [`:                    NotJSON,
		"\xff\xfe{\x00}\x00":                NotJSON,
		`[]`:                                WrongShape,
		strings.Replace(file("Chat", unbound), `"b`, `"B`, 1):   WrongShape,
		file("Chat", unbound+`, "ctrl+y": 3`):                   WrongShape,
		`{"bindings": [{"context": "Chat", "bindings": null}]}`: WrongShape,
		file("chat", unbound):                                   Misspelled,
		file("Chat", `"escape": "Chat:Stash"`):                  Misspelled,
		file("Chat", `"ctl+escape": null`):                      Misspelled,
	} {
		keys, problem := Parse("the path", []byte(content))
		if problem == nil || problem.Code != want || problem.Args.Path != "the path" || keys[Interrupt] != escape {
			t.Errorf("%q gives %q and the problem %v, want %s", content, keys[Interrupt], problem, want)
		}
	}
}
