package engine

import (
	"context"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/settings"
)

// Claude can run kaiwu itself. These checks keep it from granting itself
// more by accident. They are no sandbox: it could unset the variable that they go by.

type callerKey struct{}

func withCaller(ctx context.Context, inside string) context.Context {
	return context.WithValue(ctx, callerKey{}, inside)
}

// callingSession is empty unless the call comes from inside a session.
func callingSession(ctx context.Context) string {
	inside, _ := ctx.Value(callerKey{}).(string)
	return inside
}

func refuseInside(ctx context.Context, loosens bool) error {
	if loosens && callingSession(ctx) != "" {
		return api.InsideSession.Err()
	}
	return nil
}

func grants(answer api.Answer) bool {
	return !slices.ContainsFunc([]string{api.Deny, api.Reject, api.AlwaysReject, api.Revise, api.Decline}, answer.Is)
}

func loosensMode(wanted, inForce api.Mode) bool {
	return wanted != "" && wanted != api.ModePlan && wanted.LooserThan(inForce)
}

func loosensPolicy(setting api.Setting) bool {
	known, err := settings.Pick(settings.Defaults(), setting.Key)
	switch {
	case err != nil:
		return false
	case known.Key == settings.KeyWorkspaceTrust:
		return !strings.EqualFold(strings.TrimSpace(setting.Value), settings.Reject)
	}
	return slices.Contains([]string{api.KeyPath, api.KeyAdvancedOptions, api.KeyMode, api.KeyProfile, api.KeyTerminalCommand}, known.Key)
}

// loosensCaller reports whether a new session would be freer than the one that starts it.
func (r *roster) loosensCaller(ctx context.Context, mode api.Mode) bool {
	var inForce api.Mode
	if caller, err := r.findSessionOrRun(callingSession(ctx)); err == nil {
		inForce = caller.View().Mode
	}
	return loosensMode(mode, inForce)
}
