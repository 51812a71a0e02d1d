package inputmethod

import (
	"math"
	"strings"
	"testing"
)

// The calls in these cases are model-labelled, after Apple's description of NSTextInputClient. None was recorded on a Mac.
func TestOnlyKeysThatTheInputMethodLeavesReachTheApp(t *testing.T) {
	type call func(*Keyboard)
	mark := func(text string) call { return func(k *Keyboard) { k.Mark(Composition{Text: text}) } }
	insert := func(text string) call { return func(k *Keyboard) { k.Insert(text) } }
	command, unmark := (*Keyboard).Command, (*Keyboard).Unmark
	letter, space, enter, shortcut := Key{Characters: "n"}, Key{Characters: " "}, Key{Characters: "\r"}, Key{Characters: "\r", Shortcut: true}
	for _, c := range []struct {
		name, marked string
		key          Key
		calls        []call
		want         string
	}{
		{"a plain letter", "", letter, []call{insert("n")}, "key type:n"},
		{"a plain Enter", "", enter, []call{command}, "key"},
		{"a key that is bound to two commands", "", enter, []call{command, command}, "key"},
		{"a shortcut with no command", "", shortcut, nil, "key"},
		{"a shortcut with a command", "", shortcut, []call{command}, "key"},
		{"the first letter of a composition", "", letter, []call{mark("n")}, "show:n"},
		{"Space chooses", "ni", space, []call{insert("你")}, "show: type:你"},
		{"Space chooses a part", "nihao", space, []call{insert("你"), mark("hao")}, "show: type:你 show:hao"},
		{"Enter keeps the letters", "ni", enter, []call{insert("ni"), unmark}, "show: type:ni"},
		{"Enter keeps them by unmarking", "ni", enter, []call{unmark}, "show: type:ni"},
		{"the last letter is deleted", "n", Key{Characters: "\x7f"}, []call{mark(""), unmark}, "show:"},
		{"an arrow moves among the candidates", "ni", Key{}, nil, ""},
		{"an arrow is of no use to the composition", "ni", Key{}, []call{command}, ""},
		{"a shortcut during a composition", "ni", shortcut, []call{command}, ""},
		{"Enter for an input method that marks nothing", "", enter, []call{insert("ni")}, "type:ni"},
		{"Esc for an input method that marks nothing", "", Key{Characters: "\x1b"}, nil, ""},
		{"Korean finishes its syllable and passes Enter on", "한", enter, []call{insert("한"), command}, "show: type:한 key"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			keyboard := &Keyboard{
				Type:        func(text string) { got = append(got, "type:"+text) },
				Show:        func(shown Composition) { got = append(got, "show:"+shown.Text) },
				composition: Composition{Text: c.marked},
			}
			c.key.Report = func() { got = append(got, "key") }
			keyboard.Press(c.key, func() {
				for _, call := range c.calls {
					call(keyboard)
				}
			})
			keyboard.Command() // a later command has nothing to do with the key
			if got := strings.Join(got, " "); got != c.want {
				t.Errorf("the app got %q, want %q", got, c.want)
			}
		})
	}
}

func TestACursorInUTF16IsCountedInCharacters(t *testing.T) {
	for units, want := range map[uint]int{0: 0, 2: 1, 3: 2, 4: 3, math.MaxInt: 3} {
		if got := FromUTF16("𠮷ye", units).Cursor; got != want {
			t.Errorf("%d units are %d characters, want %d", units, got, want)
		}
	}
}
