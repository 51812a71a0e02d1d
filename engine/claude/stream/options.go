package stream

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kaiwu/engine/api"
)

// Options are the advanced options: those of the Agent SDK's that leave Kaiwu in control of the session.
type Options struct {
	flags []string
	// servers may hold secrets, so they go into a file and not into the arguments.
	servers json.RawMessage
}

// option turns a value into flags, and reports whether it is like example.
type option struct {
	name, example string
	apply         func(o *Options, value json.RawMessage) bool
}

var allowedOptions = []option{
	{"additionalDirectories", `["../shared"]`, each("--add-dir")},
	{"agent", `"reviewer"`, text("--agent")},
	{"agents", `{"reviewer": {"description": "...", "prompt": "...", "mcpServers": ["name"]}}`, agents},
	{"allowedTools", `["Bash(git log *)"]`, toolRules("--allowedTools")},
	{"betas", `["context-1m-2025-08-07"]`, list("--betas")},
	{"disallowedTools", `["WebFetch"]`, toolRules("--disallowedTools")},
	{"fallbackModel", `"sonnet"`, text("--fallback-model")},
	{"maxBudgetUsd", `2.5`, positive("--max-budget-usd", false)},
	{"maxTurns", `20`, positive("--max-turns", true)},
	{"mcpServers", `{"docs": {"command": "docs-server"}}`, servers},
	{"settingSources", `["user", "project", "local"]`, list("--setting-sources")},
	{"strictMcpConfig", `true`, toggle("--strict-mcp-config")},
	{"systemPrompt", `{"type": "preset", "preset": "claude_code", "append": "..."}`, systemPrompt},
	{"tools", `["Read", "Grep"]`, toolRules("--tools")},
}

// ParseOptions reads a JSON object, or nothing. Keys may be in any letter case, with - or _ between words.
func ParseOptions(object string) (Options, error) {
	var options Options
	if object = strings.TrimSpace(object); object == "" {
		return options, nil
	}
	if err := json.Unmarshal([]byte(object), new(map[string]json.RawMessage)); err != nil {
		return Options{}, api.OptionsMalformed.Because(err)
	}
	// Key by key, because a map would hide one that is given twice.
	fields := json.NewDecoder(strings.NewReader(object))
	_, _ = fields.Token()
	for seen := map[string]bool{}; fields.More(); {
		token, _ := fields.Token()
		key, _ := token.(string)
		var value json.RawMessage
		_ = fields.Decode(&value)
		known, err := findOption(key)
		switch {
		case err != nil:
			return Options{}, err
		case seen[known.name]:
			return Options{}, api.OptionRepeated.With(api.Args{Name: key})
		case string(value) != "null" && !known.apply(&options, value):
			return Options{}, api.OptionBadValue.With(api.Args{Name: key, Value: string(value), Instead: known.example})
		}
		seen[known.name] = true
	}
	return options, nil
}

func findOption(key string) (option, error) {
	var names []string
	for _, known := range allowedOptions {
		if strings.EqualFold(known.name, strings.NewReplacer("-", "", "_", "", " ", "").Replace(key)) {
			return known, nil
		}
		names = append(names, known.name)
	}
	return option{}, api.OptionNotAllowed.With(api.Args{Name: key, Choices: strings.Join(names, ", ")})
}

// Empty reports whether the options change nothing.
func (o Options) Empty() bool { return len(o.flags) == 0 && o.servers == nil }

// Flags returns Claude's arguments, and writes into dir what they refer to.
func (o Options) Flags(dir string) ([]string, error) {
	if o.servers == nil {
		return o.flags, nil
	}
	path := filepath.Join(dir, "mcp.json")
	return append(slices.Clip(o.flags), "--mcp-config="+path), os.WriteFile(path, []byte(`{"mcpServers":`+string(o.servers)+`}`), 0o600)
}

func (o *Options) add(flag, value string) { o.flags = append(o.flags, flag+"="+value) }

// typed makes an option from a function that takes its value as a T.
func typed[T any](apply func(*Options, T) bool) func(*Options, json.RawMessage) bool {
	return func(o *Options, raw json.RawMessage) bool {
		var value T
		return json.Unmarshal(raw, &value) == nil && apply(o, value)
	}
}

func text(flag string) func(*Options, json.RawMessage) bool {
	return typed(func(o *Options, value string) bool { o.add(flag, value); return value != "" })
}

func list(flag string) func(*Options, json.RawMessage) bool {
	return typed(func(o *Options, values []string) bool { return o.addList(flag, values) })
}

func (o *Options) addList(flag string, values []string) bool {
	o.add(flag, strings.Join(values, ","))
	return !slices.Contains(values, "")
}

func each(flag string) func(*Options, json.RawMessage) bool {
	return typed(func(o *Options, values []string) bool {
		for _, value := range values {
			o.add(flag, value)
		}
		return !slices.Contains(values, "")
	})
}

func positive(flag string, whole bool) func(*Options, json.RawMessage) bool {
	return typed(func(o *Options, value float64) bool {
		o.add(flag, strconv.FormatFloat(value, 'f', -1, 64))
		return value > 0 && (!whole || value == math.Trunc(value))
	})
}

func toggle(flag string) func(*Options, json.RawMessage) bool {
	return typed(func(o *Options, on bool) bool {
		if on {
			o.flags = append(o.flags, flag)
		}
		return true
	})
}

func holdsObjects(value json.RawMessage) bool {
	return json.Unmarshal(value, new(map[string]struct{})) == nil
}

func agents(o *Options, value json.RawMessage) bool {
	o.add("--agents", string(value))
	// These go into the arguments, so an agent may name servers, but not define one with its secrets.
	return json.Unmarshal(value, new(map[string]struct {
		Servers []string `json:"mcpServers"`
	})) == nil
}

func servers(o *Options, value json.RawMessage) bool {
	o.servers = value
	return holdsObjects(value)
}

// systemPrompt takes a text that replaces Claude Code's own prompt, or one to append to it.
func systemPrompt(o *Options, value json.RawMessage) bool {
	if value[0] == '"' {
		return text("--system-prompt")(o, value)
	}
	var preset struct{ Type, Preset, Append string }
	fields := json.NewDecoder(strings.NewReader(string(value)))
	fields.DisallowUnknownFields()
	err := fields.Decode(&preset)
	if preset.Append != "" {
		o.add("--append-system-prompt", preset.Append)
	}
	return err == nil
}
