package hosts

import (
	"cmp"
	"errors"
	"fmt"
)

// Source is a place where a host's program may be.
type Source int

// The sources.
const (
	SystemTmux Source = iota
	BundledZellij
	SystemZellij
)

// Why a host cannot be used.
var (
	ErrUnknown       = errors.New("there is no such terminal host")
	ErrNotOnWindows  = errors.New("this terminal host does not run on native Windows")
	ErrNoARM64Zellij = errors.New("there is no zellij for Windows on ARM64")
	ErrTmuxMissing   = errors.New("tmux is not installed")
	ErrZellijMissing = errors.New("zellij is neither bundled nor installed")
)

// Machine is all that the choice of a host depends on.
type Machine struct {
	// System and Architecture are named as in runtime.GOOS and GOARCH.
	System, Architecture string
	// Find returns the program at a source, or "" if there is none, or why the one there is unusable.
	Find func(Source) (path string, err error)
}

// Choice is a host to use.
type Choice struct {
	Kind Kind
	// Program is empty for the console.
	Program string
	// WhyNotZellij is set if zellij was asked for and Kind is another.
	WhyNotZellij error
}

// Choose returns the host to use for the wanted one, or why there is none.
func (m Machine) Choose(want Kind) (Choice, error) {
	switch want = cmp.Or(want, Auto); {
	case want != Auto && want != Tmux && want != Zellij && want != Console:
		return Choice{}, fmt.Errorf("%w: %s", ErrUnknown, want)
	case want == Console, want == Auto && m.System == "windows":
		return Choice{Kind: Console}, nil
	case want == Zellij && m.System == "windows" && m.Architecture == "arm64":
		return Choice{}, ErrNoARM64Zellij
	case m.System == "windows":
		return Choice{}, ErrNotOnWindows
	case want == Tmux:
		return m.first(Tmux, ErrTmuxMissing, SystemTmux)
	}
	var whyNotZellij error
	if want == Zellij {
		choice, err := m.first(Zellij, ErrZellijMissing, BundledZellij, SystemZellij)
		if whyNotZellij = err; err == nil {
			return choice, nil
		}
	}
	choice, err := m.first(Tmux, ErrTmuxMissing, SystemTmux)
	if err != nil && want == Auto {
		choice, err = m.first(Zellij, ErrZellijMissing, BundledZellij, SystemZellij)
	}
	if err != nil {
		choice = Choice{Kind: Console}
	}
	choice.WhyNotZellij = whyNotZellij
	return choice, nil
}

// first returns the first usable program, or else what is wrong with the first that is there.
func (m Machine) first(kind Kind, missing error, sources ...Source) (Choice, error) {
	var fault error
	for _, source := range sources {
		path, err := m.Find(source)
		if err == nil && path != "" {
			return Choice{Kind: kind, Program: path}, nil
		}
		fault = cmp.Or(fault, err)
	}
	return Choice{}, cmp.Or(fault, missing)
}
