package engine

import (
	"context"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
)

const (
	profileIsDefault api.Code = "profile.is_default"
	profileInUse     api.Code = "profile.in_use"
	keyringFine      api.Code = "keyring.fine"
	keyringUnneeded  api.Code = "keyring.unneeded"
)

// profileRoutes manage the backend profiles.
type profileRoutes struct{ setup setup }

func (p profileRoutes) register(r routes) {
	method(r, api.ListProfiles, func(context.Context, api.None) ([]api.Profile, error) { return p.setup.profiles(api.Caller{}).List() })
	method(r, api.CheckKeyring, func(ctx context.Context, caller api.Caller) (api.None, error) {
		return api.None{}, p.setup.profiles(caller).Keyring.Check(ctx)
	})
	method(r, api.SaveProfile, func(ctx context.Context, edit api.ProfileEdit) (api.None, error) {
		if err := refuseInside(ctx, true); err != nil {
			return api.None{}, err
		}
		return api.None{}, p.setup.profiles(edit.Caller).Save(ctx, edit)
	})
	method(r, api.RemoveProfile, func(ctx context.Context, ref api.ProfileRef) (api.None, error) {
		return api.None{}, p.removeProfile(ctx, ref)
	})
	method(r, api.TryProfile, p.tryProfile)
}

func (p profileRoutes) removeProfile(ctx context.Context, ref api.ProfileRef) error {
	if err := refuseInside(ctx, true); err != nil {
		return err
	}
	current, err := p.setup.settings()
	if err != nil {
		return err
	}
	// Falling back to Claude's own login would send the next session somewhere that the user did not choose.
	if strings.EqualFold(current.Claude.Profile, strings.TrimSpace(ref.Name)) {
		return profileIsDefault.With(api.Args{Name: ref.Name})
	}
	return p.setup.profiles(ref.Caller).Remove(ctx, ref.Name)
}

func (p profileRoutes) tryProfile(ctx context.Context, edit api.ProfileEdit) (api.ProfileReply, error) {
	if err := refuseInside(ctx, true); err != nil {
		return api.ProfileReply{}, err
	}
	claude, err := p.setup.findClaude(edit.Caller)
	if err != nil {
		return api.ProfileReply{}, err
	}
	return p.setup.profiles(edit.Caller).Try(ctx, edit, claude, launch.Environment(edit.Env))
}
