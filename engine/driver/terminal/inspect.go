package terminal

import (
	"cmp"
	"context"

	"kaiwu/engine/api"
	"kaiwu/hosts"
)

// InspectHosts says what automatic resolves to, and why a host cannot be used.
func InspectHosts(ctx context.Context, kaiwu string, env []string) api.Hosts {
	machine := hosts.ThisMachine(ctx, kaiwu, env)
	automatic, _ := machine.Choose(hosts.Auto)
	found := api.Hosts{Automatic: string(automatic.Kind), Unavailable: map[string]*api.Problem{}}
	for _, kind := range []hosts.Kind{hosts.Tmux, hosts.Zellij} {
		choice, err := machine.Choose(kind)
		if err = cmp.Or(err, choice.WhyNotZellij); err != nil {
			found.Unavailable[string(kind)] = explainHost(err, string(kind))
		}
	}
	return found
}
