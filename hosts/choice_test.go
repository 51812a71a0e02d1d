package hosts

import (
	"errors"
	"fmt"
	"testing"
)

var errUnusable = errors.New("unusable")

// A machine is written as three letters, for tmux, the bundled zellij and the one on PATH:
// y is usable, n is absent, and u is there but unusable. In a rule, ? is any and ! is n or u.
func machineOf(system, architecture, programs string) Machine {
	return Machine{System: system, Architecture: architecture, Find: func(source Source) (string, error) {
		path := []string{"tmux", "bundled", "zellij"}[source]
		switch programs[source] {
		case 'y':
			return path, nil
		case 'u':
			return path, errUnusable
		}
		return "", nil
	}}
}

type rule struct {
	want     Kind
	programs string
	choice   Choice
	err      error
}

func (r rule) covers(want Kind, programs string) bool {
	for i := range programs {
		if own := r.programs[i]; own != '?' && own != programs[i] && (own != '!' || programs[i] == 'y') {
			return false
		}
	}
	return r.want == want || r.want == Auto && want == ""
}

func rulesFor(system, architecture string) []rule {
	tmux, bundled, zellij, console := Choice{Kind: Tmux, Program: "tmux"}, Choice{Kind: Zellij, Program: "bundled"}, Choice{Kind: Zellij, Program: "zellij"}, Choice{Kind: Console}
	because := func(choice Choice, why error) Choice { choice.WhyNotZellij = why; return choice }
	rules := []rule{{Console, "???", console, nil}, {"screen", "???", Choice{}, ErrUnknown}}
	if system == "windows" {
		noZellij := map[string]error{"amd64": ErrNotOnWindows, "arm64": ErrNoARM64Zellij}[architecture]
		return append(rules, rule{Auto, "???", console, nil}, rule{Tmux, "???", Choice{}, ErrNotOnWindows}, rule{Zellij, "???", Choice{}, noZellij})
	}
	return append(rules, []rule{
		{Auto, "y??", tmux, nil}, {Auto, "!y?", bundled, nil}, {Auto, "!!y", zellij, nil}, {Auto, "!!!", console, nil},
		{Tmux, "y??", tmux, nil}, {Tmux, "n??", Choice{}, ErrTmuxMissing}, {Tmux, "u??", Choice{}, errUnusable},
		{Zellij, "?y?", bundled, nil}, {Zellij, "?!y", zellij, nil},
		{Zellij, "ynn", because(tmux, ErrZellijMissing), nil}, {Zellij, "y!!", because(tmux, errUnusable), nil},
		{Zellij, "!nn", because(console, ErrZellijMissing), nil}, {Zellij, "!!!", because(console, errUnusable), nil},
	}...)
}

func TestChoiceOnEverySystemArchitectureAndAvailability(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, architecture := range []string{"amd64", "arm64"} {
			for n := range 27 {
				for _, want := range []Kind{"", Auto, Tmux, Zellij, Console, "screen"} {
					checkChoice(t, system, architecture, string([]byte{"ynu"[n/9], "ynu"[n/3%3], "ynu"[n%3]}), want)
				}
			}
		}
	}
}

func checkChoice(t *testing.T, system, architecture, programs string, want Kind) {
	name := fmt.Sprintf("%q on %s/%s with %s", want, system, architecture, programs)
	got, err := machineOf(system, architecture, programs).Choose(want)
	for _, rule := range rulesFor(system, architecture) {
		if rule.covers(want, programs) {
			if got != rule.choice || !errors.Is(err, rule.err) {
				t.Errorf("%s: got %+v, %v; want %+v, %v", name, got, err, rule.choice, rule.err)
			}
			return
		}
	}
	t.Errorf("%s: no rule", name)
}
