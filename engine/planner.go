package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	claudestream "kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/session"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
)

// planner works out how a Claude would be started, for a new session, a resumed one or a run. It starts nothing.
type planner struct {
	setup   setup
	trusted interface {
		TrustsAny(ctx context.Context, folders []string) (bool, error)
	}
}

// leadArguments let a session's Claude read its attachments and use Kaiwu's tools.
func (p planner) leadArguments(session string, env []string) []string {
	return append([]string{launch.AllowReading(p.setup.attachmentsDir(session))}, launch.ForLead(env, p.setup.kaiwu, session)...)
}

// prepare works out a start from the caller's environment and the settings.
func (p planner) prepare(caller api.Caller, dir string, runtime api.Runtime, host string) (session.Start, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return session.Start{}, api.FolderMissing.With(api.Args{Path: dir})
	}
	current, err := p.setup.settings()
	if err != nil {
		return session.Start{}, err
	}
	features := settings.LoadFeatures(caller.Env)
	if runtime, err = chooseRuntime(runtime, current, features); err != nil {
		return session.Start{}, err
	}
	hostSetting, _ := settings.Pick(settings.Defaults(), settings.KeyTerminalHost)
	if err := api.OneOf(api.UnknownHost, host, hostSetting.Choices); err != nil {
		return session.Start{}, err
	}
	claude, err := launch.Find(current.Claude.Path, caller.Env)
	if err != nil {
		return session.Start{}, err
	}
	env := launch.Environment(caller.Env, append(p.setup.home.Environment(), "PWD="+dir)...)
	if current.Claude.AgentTeams {
		env = launch.WithTeams(env)
	}
	return session.Start{
		Runtime: runtime, HostChoice: host, Backend: launch.BackendFingerprint(env, dir), ClaudeDir: launch.ClaudeDir(env),
		Launch: driver.Launch{
			Claude: claude, Env: env, Host: cmp.Or(host, current.Claude.TerminalHost), LiveControls: features.RuntimeControl,
			Options: driver.Options{
				MaxThinkingTokens: current.Claude.MaxThinkingTokens, Checkpoints: current.Claude.Checkpoints, Advanced: current.Claude.AdvancedOptions,
			},
		},
	}, nil
}

// applyProfile points a start at the backend of the profile with this name. With no name it changes nothing.
func (p planner) applyProfile(start *session.Start, caller api.Caller, name, dir string) (api.Profile, error) {
	// A start goes on when its caller hangs up, and the keyring has its own deadline.
	env, profile, err := p.setup.profiles(caller).Apply(context.Background(), name, start.Launch.Env, dir)
	if err == nil && profile.Name != "" {
		start.Profile, start.Launch.Env, start.Backend, start.ClaudeDir = profile.Name, env, launch.BackendFingerprint(env, dir), launch.ClaudeDir(env)
	}
	return profile, err
}

// checkRuntime finds out beforehand what the runtime would refuse.
func (p planner) checkRuntime(ctx context.Context, start session.Start) error {
	if start.Runtime == api.Terminal {
		return terminal.CheckHost(ctx, start.Launch.Host, p.setup.kaiwu, start.Launch.Env)
	}
	if current, _ := p.setup.settings(); current.Claude.WorkspaceTrust == settings.Reject && !p.trusts(ctx, api.Caller{Env: start.Launch.Env}, start.Launch.Dir) {
		return api.TrustRefused.With(api.Args{Path: start.Launch.Dir})
	}
	if start.Runtime == api.SDK {
		_, err := claudestream.ParseOptions(start.Launch.Options.Advanced)
		return err
	}
	return nil
}

// prepareAgain is prepare for a Claude that must reach the backend that the session had.
func (p planner) prepareAgain(record store.Session, in api.ResumeSession) (session.Start, error) {
	start, err := p.prepare(in.Caller, record.Dir, cmp.Or(in.Runtime, record.Runtime), record.HostChoice)
	if err == nil {
		_, err = p.applyProfile(&start, in.Caller, cmp.Or(in.Profile, record.Profile), record.Dir)
	}
	if err != nil {
		return start, err
	}
	if !launch.SameBackend(record.Backend, start.Backend) && !in.AnyBackend {
		return start, api.OtherBackend.With(api.Args{Name: record.Name})
	}
	return start, nil
}

// trusts reports whether a session in dir would start without the trust question.
func (p planner) trusts(ctx context.Context, caller api.Caller, dir string) bool {
	current, _ := p.setup.settings()
	sources := launch.TrustSources(caller.Env, dir)
	recorded, _ := p.trusted.TrustsAny(ctx, sources)
	return recorded || launch.ClaudeTrusts(caller.Env, sources) || current.Claude.WorkspaceTrust == settings.Trust
}
