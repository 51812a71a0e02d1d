package engine

import (
	"context"
	"os"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/livecheck"
	"kaiwu/engine/profiles"
	"kaiwu/engine/settings"
)

// The findings of doctor that are not errors elsewhere.
const (
	settingsFine   api.Code = "doctor.settings_fine"
	claudeFound    api.Code = "doctor.claude_found"
	claudeSilent   api.Code = "doctor.claude_silent"
	loggedIn       api.Code = "doctor.logged_in"
	loggedOut      api.Code = "doctor.logged_out"
	terminalOn     api.Code = "doctor.terminal_on"
	terminalOff    api.Code = "doctor.terminal_off"
	liveControlOn  api.Code = "doctor.live_control_on"
	liveControlOff api.Code = "doctor.live_control_off"
)

type findings []api.Check

func (f *findings) add(ok bool, finding *api.Problem) {
	*f = append(*f, api.Check{OK: ok, Finding: *finding})
}

// passed adds good, or else the error.
func (f *findings) passed(good *api.Problem, err error) bool {
	if err != nil {
		good = api.AsProblem(err)
	}
	f.add(err == nil, good)
	return err == nil
}

func (f *findings) either(ok bool, good, bad api.Code) {
	if !ok {
		good = bad
	}
	f.add(ok, good.Err())
}

// doctor looks at the machine: Claude Code, its login, the hosts and the keyring.
type doctor struct{ setup setup }

func (d doctor) register(r routes) {
	method(r, api.Doctor, d.check)
	method(r, api.LiveCheck, func(ctx context.Context, caller api.Caller) (api.LiveReport, error) {
		return livecheck.Run(ctx, d.setup.kaiwu, d.setup.home, caller)
	})
	method(r, api.FindClaude, func(_ context.Context, caller api.Caller) (string, error) { return d.setup.findClaude(caller) })
	method(r, api.InspectClaude, d.inspectClaude)
	method(r, api.InspectHosts, d.inspectHosts)
}

func (d doctor) check(ctx context.Context, caller api.Caller) ([]api.Check, error) {
	var found findings
	current, err := d.setup.settings()
	found.passed(settingsFine.With(api.Args{Path: d.setup.home.SettingsFile()}), err)
	found.checkClaude(ctx, current.Claude.Path, launch.Environment(caller.Env))

	kaiwu, _ := os.Executable() // if this could fail, the engine would not have started
	found = append(found, terminal.CheckHosts(ctx, current.Claude.TerminalHost, kaiwu, caller.Env)...)

	found.checkProfiles(ctx, d.setup.profiles(caller), current.Claude.Profile)

	features := settings.LoadFeatures(caller.Env)
	found.add(features.Why.Code != settings.FeaturesUnreadable, &features.Why)
	found.either(features.UnifiedTerminal, terminalOn, terminalOff)
	found.either(features.RuntimeControl, liveControlOn, liveControlOff)
	return found, nil
}

func (f *findings) checkClaude(ctx context.Context, configured string, env []string) {
	silent := func(path string, err error) error {
		return claudeSilent.With(api.Args{Path: path, Detail: err.Error()})
	}
	var version string
	claude, err := launch.Find(configured, env)
	if err == nil {
		if version, err = launch.Version(ctx, claude, env); err != nil {
			err = silent(claude, err)
		}
	}
	if !f.passed(claudeFound.With(api.Args{Path: claude, Version: version}), err) {
		return
	}
	if ok, err := launch.LoggedIn(ctx, claude, env); err != nil {
		f.passed(nil, silent(claude, err))
	} else {
		f.either(ok, loggedIn, loggedOut)
	}
}

// checkProfiles withdraws the finding that Claude is logged out if the default profile makes a login needless.
// A missing keyring is a fault only if a profile needs it.
func (f *findings) checkProfiles(ctx context.Context, shelf profiles.Shelf, chosen string) {
	list, err := shelf.List()
	switch {
	case err != nil:
		f.passed(nil, err)
	case chosen == "" || strings.EqualFold(chosen, api.OwnLogin):
	case slices.ContainsFunc(list, func(p api.Profile) bool { return strings.EqualFold(p.Name, chosen) }):
		*f = slices.DeleteFunc(*f, func(check api.Check) bool { return check.Finding.Code == loggedOut })
		f.add(true, profileInUse.With(api.Args{Name: chosen}))
	default:
		f.passed(nil, profiles.Unknown.With(api.Args{Name: chosen}))
	}
	if err = shelf.Keyring.Check(ctx); err != nil && !slices.ContainsFunc(list, api.Profile.UsesKeyring) {
		f.add(true, keyringUnneeded.Err())
		return
	}
	f.passed(keyringFine.Err(), err)
}
