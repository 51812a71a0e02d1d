package settings

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"kaiwu/engine/api"
)

// The keys that the engine itself acts on.
const (
	KeyUnifiedTerminal   = api.KeyUnifiedTerminal
	KeyTerminalHost      = api.KeyTerminalHost
	KeyResumeLarge       = api.KeyResumeLarge
	KeyWorkspaceTrust    = api.KeyWorkspaceTrust
	KeyAgentTeams        = api.KeyAgentTeams
	KeyPath              = api.KeyPath
	KeyMaxThinkingTokens = api.KeyMaxThinkingTokens
	KeyCheckpoints       = api.KeyCheckpoints
	KeyAdvancedOptions   = api.KeyAdvancedOptions
	KeyBusySend          = api.KeyBusySend
	KeyLanguage          = api.KeyLanguage
)

// Values of the host, resume, trust and language settings.
const (
	Auto    = "auto"
	Ask     = "ask"
	Summary = "summary"
	Full    = "full"
	Trust   = "trust"
	Reject  = "reject"
	System  = "system"
)

// keys declares every setting. The first of a key's choices is its default, unless the key is optional.
var keys = []key{
	toggle(KeyUnifiedTerminal, func(s *Settings) *bool { return &s.Claude.UnifiedTerminal }),
	choice(KeyTerminalHost, func(s *Settings) *string { return &s.Claude.TerminalHost }, Auto, "tmux", "zellij", "console"),
	choice(KeyResumeLarge, func(s *Settings) *string { return &s.Claude.ResumeLarge }, Ask, Summary, Full),
	choice(KeyWorkspaceTrust, func(s *Settings) *string { return &s.Claude.WorkspaceTrust }, Ask, Trust, Reject),
	toggle(KeyAgentTeams, func(s *Settings) *bool { return &s.Claude.AgentTeams }),
	filePath(KeyPath, func(s *Settings) *string { return &s.Claude.Path }),
	line(api.KeyProfile, func(s *Settings) *string { return &s.Claude.Profile }),
	line(api.KeyModel, func(s *Settings) *string { return &s.Claude.Controls.Model }),
	optional(choice(api.KeyEffort, func(s *Settings) *api.Effort { return &s.Claude.Controls.Effort }, api.Efforts...)),
	optional(choice(api.KeyMode, func(s *Settings) *api.Mode { return &s.Claude.Controls.Mode }, api.Modes...)),
	number(KeyMaxThinkingTokens, func(s *Settings) *int { return &s.Claude.MaxThinkingTokens }),
	toggle(KeyCheckpoints, func(s *Settings) *bool { return &s.Claude.Checkpoints }),
	jsonObject(KeyAdvancedOptions, func(s *Settings) *string { return &s.Claude.AdvancedOptions }),
	choice(KeyBusySend, func(s *Settings) *api.Delivery { return &s.BusySend }, api.Deliveries...),
	choice(KeyLanguage, func(s *Settings) *string { return &s.Language }, System, "en", "zh-CN"),
	forDesktop(choice(api.KeyTheme, nil, api.ThemeSystem, api.ThemeLight, api.ThemeDark)),
	forDesktop(toggle(api.KeyStartAtLogin, nil)),
	forDesktop(choice(api.KeyTerminalApp, nil, api.TerminalApps...)),
	forDesktop(line(api.KeyTerminalCommand, nil)),
	forDesktop(choice(api.KeySendKey, nil, api.SendWithEnter, api.SendWithCtrlEnter)),
	forDesktop(choice(api.KeyNotifications, nil, api.NotifyAll, api.NotifyNeedsYou, api.NotifyOff)),
}

// key is one setting. Its values are handled as text until they are stored.
type key struct {
	name    string
	choices []string
	// optional keys are unset by default, even if they have choices.
	optional bool
	// bare values are written without quotes.
	bare bool
	// clean returns the usual spelling of a value, and whether it is allowed.
	clean func(value string) (string, bool)
	store func(settings *Settings, cleaned string)
	// refused and refusedInFile explain a value that is not allowed.
	refused, refusedInFile api.Code
}

func choice[T ~string](name string, field func(*Settings) *T, values ...T) key {
	k := key{name: name, refused: BadChoice, refusedInFile: FileBadChoice}
	for _, value := range values {
		k.choices = append(k.choices, string(value))
	}
	k.clean = func(value string) (string, bool) {
		for _, choice := range k.choices {
			if strings.EqualFold(choice, strings.ReplaceAll(value, "_", "-")) {
				return choice, true
			}
		}
		return "", false
	}
	k.store = func(s *Settings, value string) { *field(s) = T(value) }
	return k
}

func toggle(name string, field func(*Settings) *bool) key {
	k := choice(name, nil, "false", "true")
	k.bare = true
	k.store = func(s *Settings, value string) { *field(s) = value == "true" }
	return k
}

func number(name string, field func(*Settings) *int) key {
	return key{
		name: name, bare: true, refused: BadNumber, refusedInFile: FileBadNumber,
		clean: func(value string) (string, bool) {
			n, err := strconv.Atoi(strings.ReplaceAll(value, "_", ""))
			return strconv.Itoa(n), err == nil && n >= 0
		},
		store: func(s *Settings, value string) { *field(s), _ = strconv.Atoi(value) },
	}
}

func optional(k key) key {
	k.optional = true
	return k
}

// forDesktop marks a key that only clients read, from the list.
func forDesktop(k key) key {
	k.store = func(*Settings, string) {}
	return k
}

func line(name string, field func(*Settings) *string) key {
	return key{
		name: name, refused: BadText, refusedInFile: FileBadText,
		// "C:\tools\new" is valid TOML, but holds a tab and a line break.
		clean: func(value string) (string, bool) {
			return value, utf8.ValidString(value) && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' })
		},
		store: func(s *Settings, value string) { *field(s) = value },
	}
}

func filePath(name string, field func(*Settings) *string) key {
	k := line(name, field)
	k.store = func(s *Settings, value string) {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(value), "~/") {
			value = filepath.Join(home, value[2:])
		}
		*field(s) = value
	}
	return k
}

func jsonObject(name string, field func(*Settings) *string) key {
	return key{
		name: name, refused: BadJSON, refusedInFile: FileBadJSON,
		clean: func(value string) (string, bool) {
			return value, strings.HasPrefix(value, "{") && utf8.ValidString(value) && json.Valid([]byte(value))
		},
		store: func(s *Settings, value string) { *field(s) = value },
	}
}

// check cleans a value as a person gave it. An empty one is allowed: it means unset.
func (k key) check(value string) (string, bool) {
	if value = strings.TrimSpace(value); value == "" {
		return "", true
	}
	return k.clean(value)
}

func (k key) refusal(value string) api.Args {
	return api.Args{Name: k.name, Value: value, Choices: strings.Join(k.choices, ", ")}
}

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func findKey(name string) (key, bool) {
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == foldName(name) })
	if i < 0 {
		return key{}, false
	}
	return keys[i], true
}

func keyNames() string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.name
	}
	return strings.Join(names, ", ")
}

func unknownKey(name string) error { return UnknownKey.With(api.Args{Name: name, Choices: keyNames()}) }
