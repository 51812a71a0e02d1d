package keymap

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/pattern"
)

// ReloadTime is more than Claude takes to act on a change of the file, of which it gives no sign.
const ReloadTime = 3 * time.Second

// What can be wrong with the file.
const (
	NotJSON    api.Code = "keys.not_json"
	WrongShape api.Code = "keys.wrong_shape"
	Misspelled api.Code = "keys.misspelled"
)

var actionName = pattern.Lazy(`^(command:.|[a-z][A-Za-z]*:[a-z])`)

// Path returns the user's file of bindings.
func Path(claudeDir string) string { return filepath.Join(claudeDir, "keybindings.json") }

// Parse returns the keys that Claude has with this content in the file at path. Like Claude, it ignores
// the whole of a file that is broken, and single entries that are misspelled. The problem says which.
func Parse(path string, content []byte) (Keymap, *api.Problem) {
	theirs, problem := decode(bytes.TrimPrefix(content, []byte("\ufeff")))
	if problem != nil {
		problem.Args.Path = path
	}
	return bindings(slices.Concat(defaults, theirs)).keymap(), problem
}

// object stands in for a struct, whose fields would match in any letter case. Claude's do not.
type object map[string]json.RawMessage

func decode(content []byte) (theirs []binding, problem *api.Problem) {
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, nil
	}
	var file object
	var blocks []object
	err := json.Unmarshal(content, &file)
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		line := 1 + bytes.Count(content[:syntax.Offset], []byte("\n"))
		return nil, NotJSON.With(api.Args{Line: line, Detail: syntax.Error()})
	}
	if err != nil || json.Unmarshal(file["bindings"], &blocks) != nil {
		return nil, WrongShape.Err()
	}
	for _, block := range blocks {
		var context string
		var entries map[string]Action
		if json.Unmarshal(block["context"], &context) != nil || json.Unmarshal(block["bindings"], &entries) != nil || entries == nil {
			return nil, WrongShape.Err()
		}
		if inOtherCase(context) {
			problem = Misspelled.With(api.Args{Value: context})
		}
		for _, keys := range slices.Sorted(maps.Keys(entries)) {
			switch b := bind(context, keys, entries[keys]); {
			case b.keys == nil:
				problem = Misspelled.With(api.Args{Value: keys})
			case b.action != "" && !actionName().MatchString(string(b.action)):
				problem = Misspelled.With(api.Args{Value: string(b.action)})
			default:
				theirs = append(theirs, b)
			}
		}
	}
	return theirs, problem
}

// inOtherCase reports whether a context would matter to Kaiwu's keys but for its letter case.
func inOtherCase(context string) bool {
	return slices.ContainsFunc(slices.Concat(inText.always, inText.sometimes, inDialog.always, inDialog.sometimes), func(known string) bool {
		return known != context && strings.EqualFold(known, context)
	})
}
