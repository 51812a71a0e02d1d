package terminal

import (
	"context"
	"errors"
	"syscall"

	"kaiwu/engine/api"
	"kaiwu/hosts"
)

// What there is to say about hosts.
const (
	hostTooOld    api.Code = "hosts.too_old"
	notOnWindows  api.Code = "hosts.not_on_windows"
	noARM64Zellij api.Code = "hosts.no_arm64_zellij"
	zellijMissing api.Code = "hosts.zellij_missing"

	insteadOfMissingZellij api.Code = "hosts.instead_of_missing_zellij"
	insteadOfOldZellij     api.Code = "hosts.instead_of_old_zellij"
	insteadOfBrokenZellij  api.Code = "hosts.instead_of_broken_zellij"

	automaticHost api.Code = "hosts.automatic"
	hostAvailable api.Code = "hosts.available"
)

func explainStart(err error, host, dir string) error {
	if errors.Is(err, syscall.ENOSPC) {
		return api.DiskFull.With(api.Args{Path: dir})
	}
	return explainHost(err, host)
}

func explainHost(err error, host string) *api.Problem {
	switch old, tooOld := errors.AsType[*hosts.TooOldError](err); {
	case tooOld:
		return hostTooOld.With(api.Args{Name: string(old.Kind), Path: old.Path, Version: old.Version, Instead: old.Needed})
	case errors.Is(err, hosts.ErrTmuxMissing):
		return api.TmuxMissing.Err()
	case errors.Is(err, hosts.ErrZellijMissing):
		return zellijMissing.Err()
	case errors.Is(err, hosts.ErrNotOnWindows):
		return notOnWindows.With(api.Args{Name: host})
	case errors.Is(err, hosts.ErrNoARM64Zellij):
		return noARM64Zellij.Err()
	}
	return api.HostFailed.With(api.Args{Name: host, Detail: err.Error()})
}

// fallbackNotice says why a terminal is not the zellij that was asked for.
func fallbackNotice(terminal hosts.Terminal) *api.Problem {
	why, used := explainHost(terminal.WhyNotZellij, string(hosts.Zellij)), string(terminal.Kind)
	why.Args.Name = used
	switch why.Code {
	case zellijMissing:
		return insteadOfMissingZellij.With(why.Args)
	case hostTooOld:
		return insteadOfOldZellij.With(why.Args)
	}
	return insteadOfBrokenZellij.With(why.Args)
}

// CheckHosts says what automatic resolves to, and whether tmux and zellij can be used.
// Only the chosen host fails its check: no other is needed.
func CheckHosts(ctx context.Context, chosen, kaiwu string, env []string) []api.Check {
	machine := hosts.ThisMachine(ctx, kaiwu, env)
	automatic, _ := machine.Choose(hosts.Auto)
	checks := []api.Check{{OK: true, Finding: *automaticHost.With(api.Args{Name: string(automatic.Kind)})}}
	for _, kind := range []hosts.Kind{hosts.Tmux, hosts.Zellij} {
		choice, err := machine.Choose(kind)
		if err == nil {
			err = choice.WhyNotZellij
		}
		finding := hostAvailable.With(api.Args{Name: string(kind), Path: choice.Program})
		if err != nil {
			finding = explainHost(err, string(kind))
		}
		checks = append(checks, api.Check{OK: err == nil || string(kind) != chosen, Finding: *finding})
	}
	return checks
}
