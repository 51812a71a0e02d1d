package livecheck

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/scripted"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/settings"
	"kaiwu/hosts"
	"kaiwu/internal/process"
)

const (
	ledElsewhere api.Code = "live.led_elsewhere"
	doesNotRun   api.Code = "live.does_not_run"
	leftBehind   api.Code = "live.left_behind"
	terminalOff  api.Code = "doctor.terminal_off"
)

// stage is what all trials share.
type stage struct {
	root          string
	kaiwu, claude string
	model         *scripted.Model
	home          scripted.Home
	// caller has the scratch home's environment, and the deployment's feature flags.
	caller api.Caller
}

func carryOut(ctx context.Context, given order, version string) (report api.LiveReport, err error) {
	report = api.LiveReport{Kaiwu: version, System: systemName() + ", " + runtime.GOARCH}
	claudes, err := launch.FindAll(given.Claude, given.Env)
	if err != nil {
		return report, err
	}
	s := &stage{}
	defer func() {
		if err := s.clear(); err != nil {
			report.Notes = append(report.Notes, *leftBehind.With(api.Args{Path: s.root, Detail: err.Error()}))
		}
	}()
	if err := s.build(given.Env); err != nil {
		return report, err
	}
	if report.Notes, err = s.cast(ctx, claudes); err != nil {
		return report, err
	}
	names, unusable := s.trialNames(ctx)
	report.Claude, report.Notes, report.Trials = s.claude, append(report.Notes, unusable...), make([]api.Trial, len(names))

	var running sync.WaitGroup
	for i, name := range names {
		running.Go(func() { report.Trials[i] = s.newTrial(name).run(ctx) })
	}
	report.ClaudeVersion, _ = launch.Version(ctx, s.claude, s.home.Env) // the trials say whether it runs
	running.Wait()
	return report, nil
}

// build makes the scratch home and moves this process into it, so that nothing which it starts sees the user's.
func (s *stage) build(callerEnv []string) (err error) {
	if s.kaiwu, err = os.Executable(); err != nil {
		return err
	}
	if s.root, err = os.MkdirTemp("", "kaiwu-check"); err != nil {
		return err
	}
	// Claude names folders by their real paths.
	if resolved, err := filepath.EvalSymlinks(s.root); err == nil {
		s.root = resolved
	}
	if s.model, err = scripted.Start(scripted.Prompt.LastText); err != nil {
		return err
	}
	if s.home, err = scripted.NewHome(filepath.Join(s.root, "home"), s.model, callerEnv); err != nil {
		return err
	}
	s.caller.Env = process.Setenv(s.home.Env, process.Only(callerEnv, settings.FeaturesVariable)...)
	os.Clearenv()
	for _, variable := range s.caller.Env {
		name, value, _ := strings.Cut(variable, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	return errors.Join(err, os.Chdir(s.root))
}

// cast picks the first Claude that keeps to the scratch home, and says why those before it would not.
// A launcher script often cannot: it may need the real home, or choose an account of its own.
func (s *stage) cast(ctx context.Context, claudes []string) (passedOver []api.Problem, err error) {
	for _, claude := range claudes {
		switch err := s.home.Admit(ctx, claude); {
		case err == nil:
			s.claude = claude
			return passedOver, nil
		case errors.Is(err, scripted.ErrLedElsewhere):
			passedOver = append(passedOver, *ledElsewhere.With(api.Args{Path: claude}))
		default:
			passedOver = append(passedOver, *doesNotRun.With(api.Args{Path: claude, Detail: err.Error()}))
		}
	}
	return nil, &passedOver[0]
}

// trialNames returns the usable hosts and then the sdk runtime, with the reason for each host that is left out.
func (s *stage) trialNames(ctx context.Context) (names []string, unusable []api.Problem) {
	if !settings.LoadFeatures(s.caller.Env).UnifiedTerminal {
		return []string{string(api.SDK)}, []api.Problem{*terminalOff.Err()}
	}
	found := terminal.InspectHosts(ctx, s.kaiwu, s.caller.Env)
	for _, host := range []hosts.Kind{hosts.Tmux, hosts.Zellij, hosts.Console} {
		if why := found.Unavailable[string(host)]; why != nil {
			unusable = append(unusable, *why)
		} else {
			names = append(names, string(host))
		}
	}
	return append(names, string(api.SDK)), unusable
}

func (s *stage) clear() error {
	if s.model != nil {
		s.model.Close()
	}
	_ = os.Chdir(filepath.Dir(s.root)) // Windows removes no folder that a process is in
	return os.RemoveAll(s.root)
}
