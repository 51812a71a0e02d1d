package engine

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/settings"
)

func (e *engine) inspectClaude(ctx context.Context, caller api.Caller) (found api.Installation, err error) {
	if found.Path, err = e.findClaude(caller); err != nil {
		return found, err
	}
	env := launch.Environment(caller.Env)
	if found.Version, err = launch.Version(ctx, found.Path, env); err == nil {
		found.LoggedIn, err = launch.LoggedIn(ctx, found.Path, env)
	}
	if err != nil {
		return found, claudeSilent.With(api.Args{Path: found.Path, Detail: err.Error()})
	}
	return found, nil
}

func (e *engine) inspectHosts(ctx context.Context, caller api.Caller) (api.Hosts, error) {
	hosts := terminal.InspectHosts(ctx, e.kaiwu, caller.Env)
	hosts.Allowed = settings.LoadFeatures(caller.Env).UnifiedTerminal
	return hosts, nil
}
