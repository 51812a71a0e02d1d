package engine

import (
	"context"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/settings"
)

func (d doctor) inspectClaude(ctx context.Context, caller api.Caller) (found api.Installation, err error) {
	if found.Path, err = d.setup.findClaude(caller); err != nil {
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

func (d doctor) inspectHosts(ctx context.Context, caller api.Caller) (api.Hosts, error) {
	hosts := terminal.InspectHosts(ctx, d.setup.kaiwu, caller.Env)
	hosts.Allowed = settings.LoadFeatures(caller.Env).UnifiedTerminal
	return hosts, nil
}
