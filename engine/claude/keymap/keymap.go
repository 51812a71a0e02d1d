// Package keymap finds the keys that make Claude do something, under the user's keybindings.json.
//
// Claude puts the user's bindings after its own. Of those for a key in the contexts that apply, the last one
// counts. A key that is bound to nothing goes on to the editor, and one that begins a chord does nothing by itself.
package keymap

import (
	"slices"
	"strings"
)

// Keymap holds the bytes to write for each action that has a key.
type Keymap map[Action]string

// Missing returns the first of the actions that has no key.
func (k Keymap) Missing(actions ...Action) (Action, bool) {
	for _, action := range actions {
		if k[action] == "" {
			return action, true
		}
	}
	return "", false
}

// Press returns the bytes for these actions in a row.
func (k Keymap) Press(actions ...Action) string {
	var keys strings.Builder
	for _, action := range actions {
		keys.WriteString(k[action])
	}
	return keys.String()
}

// burstSize is how many keys Claude handles between two frames without a delay that the user would notice.
const burstSize = 60

// Bursts returns count presses of an action's key, to be written one burst at a time.
func (k Keymap) Bursts(action Action, count int) [][]byte {
	var bursts [][]byte
	for ; count > 0; count -= burstSize {
		bursts = append(bursts, []byte(strings.Repeat(k[action], min(count, burstSize))))
	}
	return bursts
}

// ConfirmsNoDialog reports whether the action's key is known to do nothing to a dialog that opens under it.
func (k Keymap) ConfirmsNoDialog(action Action) bool {
	return k[action] == parseChord(safeSubmit).bytes()
}

// Bindable tells an action that a key can be given to from an editing key.
func (a Action) Bindable() bool { return strings.Contains(string(a), ":") }

type binding struct {
	context string
	keys    chord
	// action is empty if the keys are unbound.
	action Action
}

func bind(context, keys string, action Action) binding {
	return binding{context: context, keys: parseChord(keys), action: action}
}

type bindings []binding

func (all bindings) keymap() Keymap {
	keys := Keymap{}
	for action, way := range ways {
		keys[action] = all.find(action, way).bytes()
	}
	return keys
}

// find returns the best chord for an action, or nil.
func (all bindings) find(action Action, way way) chord {
	for _, text := range way.builtIn {
		keys := parseChord(text)
		if bound := all.last(keys, way.place.always...); (bound == "" || bound == action || bound == way.twin) && !all.spoil(keys, action, way) {
			return keys
		}
	}
	var typing chord
	for _, b := range all {
		switch {
		case b.action != action || all.last(b.keys, way.place.always...) != action || b.keys.bytes() == "" || all.spoil(b.keys, action, way):
		case !b.keys.types():
			return b.keys
		case typing == nil && !way.place.takesText:
			typing = b.keys
		}
	}
	return typing
}

// last returns what the keys are bound to while these contexts apply.
func (all bindings) last(keys chord, contexts ...string) Action {
	for _, b := range slices.Backward(all) {
		if slices.Equal(b.keys, keys) && slices.Contains(contexts, b.context) {
			return b.action
		}
	}
	return ""
}

// spoil reports whether the keys begin a longer chord, or do something else in a context that may apply too.
func (all bindings) spoil(keys chord, action Action, way way) bool {
	return slices.ContainsFunc(all, func(b binding) bool {
		always, sometimes := slices.Contains(way.place.always, b.context), slices.Contains(way.place.sometimes, b.context)
		if b.action == "" || (!always && !sometimes) || all.last(b.keys, b.context) != b.action {
			return false
		}
		return keys.begins(b.keys) || (sometimes && slices.Equal(b.keys, keys) && b.action != action && b.action != way.twin)
	})
}
