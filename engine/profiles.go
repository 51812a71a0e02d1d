package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/profiles"
	"kaiwu/engine/profiles/keyring"
	"kaiwu/engine/session"
)

const (
	profileIsDefault api.Code = "profile.is_default"
	profileInUse     api.Code = "profile.in_use"
	keyringFine      api.Code = "keyring.fine"
	keyringUnneeded  api.Code = "keyring.unneeded"
)

// profiles returns the profiles, with the keyring of the caller's login.
func (e *engine) profiles(caller api.Caller) profiles.Shelf {
	return profiles.Shelf{Home: e.home, Keyring: keyring.Keyring{Kaiwu: e.kaiwu, Caller: caller}}
}

// applyProfile leads a start to the backend of the profile with this name, if there is a name.
func (e *engine) applyProfile(start *session.Start, caller api.Caller, name, dir string) (api.Profile, error) {
	// A start goes on when its caller hangs up, and the keyring has its own deadline.
	env, profile, err := e.profiles(caller).Apply(context.Background(), name, start.Launch.Env, dir)
	if err == nil && profile.Name != "" {
		start.Profile, start.Launch.Env, start.Backend, start.ClaudeDir = profile.Name, env, launch.BackendFingerprint(env, dir), launch.ClaudeDir(env)
	}
	return profile, err
}

// applyDefaults gives a new session its profile, and returns its controls with the settings' in place of those not chosen.
func (e *engine) applyDefaults(ctx context.Context, start *session.Start, in api.NewSession, chosen api.Controls) (api.Controls, error) {
	current, err := e.settings()
	if err != nil {
		return chosen, err
	}
	profile, err := e.applyProfile(start, in.Caller, cmp.Or(in.Profile, current.Claude.Profile), in.Dir)
	defaults := current.Claude.Controls.Without(api.Controls{Model: profile.Model})
	if refuseInside(ctx, e.loosensCaller(ctx, defaults.Mode)) != nil {
		defaults.Mode = ""
	}
	return chosen.Or(defaults), err
}

func (e *engine) profileRoutes(r routes) {
	method(r, api.ListProfiles, func(context.Context, api.None) ([]api.Profile, error) { return e.profiles(api.Caller{}).List() })
	method(r, api.CheckKeyring, func(ctx context.Context, caller api.Caller) (api.None, error) {
		return api.None{}, e.profiles(caller).Keyring.Check(ctx)
	})
	method(r, api.SaveProfile, func(ctx context.Context, edit api.ProfileEdit) (api.None, error) {
		if err := refuseInside(ctx, true); err != nil {
			return api.None{}, err
		}
		return api.None{}, e.profiles(edit.Caller).Save(ctx, edit)
	})
	method(r, api.RemoveProfile, func(ctx context.Context, ref api.ProfileRef) (api.None, error) {
		return api.None{}, e.removeProfile(ctx, ref)
	})
	method(r, api.TryProfile, e.tryProfile)
}

func (e *engine) removeProfile(ctx context.Context, ref api.ProfileRef) error {
	if err := refuseInside(ctx, true); err != nil {
		return err
	}
	current, err := e.settings()
	if err != nil {
		return err
	}
	// Falling back to Claude's own login would send the next session somewhere that the user did not choose.
	if strings.EqualFold(current.Claude.Profile, strings.TrimSpace(ref.Name)) {
		return profileIsDefault.With(api.Args{Name: ref.Name})
	}
	return e.profiles(ref.Caller).Remove(ctx, ref.Name)
}

func (e *engine) tryProfile(ctx context.Context, edit api.ProfileEdit) (api.ProfileReply, error) {
	if err := refuseInside(ctx, true); err != nil {
		return api.ProfileReply{}, err
	}
	claude, err := e.findClaude(edit.Caller)
	if err != nil {
		return api.ProfileReply{}, err
	}
	return e.profiles(edit.Caller).Try(ctx, edit, claude, launch.Environment(edit.Env))
}

func (e *engine) findClaude(caller api.Caller) (string, error) {
	current, err := e.settings()
	if err != nil {
		return "", err
	}
	return launch.Find(current.Claude.Path, caller.Env)
}

// checkProfiles takes back the want of a login where a profile stands in for it,
// and finds fault with a missing keyring only if a profile needs it.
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
