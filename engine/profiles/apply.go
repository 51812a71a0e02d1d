package profiles

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/internal/process"
)

// Errors of using a profile.
const (
	VariableUnset api.Code = "profile.variable_unset"
	Overruled     api.Code = "profile.overruled"
	TrialFailed   api.Code = "profile.trial_failed"
	TrialSilent   api.Code = "profile.trial_silent"
)

const trialPatience = 45 * time.Second

// Apply returns env as a Claude in dir gets it under the profile of this name, and that profile.
// With no name, or api.OwnLogin, env stays as it is.
func (s Shelf) Apply(ctx context.Context, name string, env []string, dir string) ([]string, api.Profile, error) {
	if name == "" || strings.EqualFold(name, api.OwnLogin) {
		return env, api.Profile{}, nil
	}
	profile, err := s.find(name)
	if err != nil {
		return nil, api.Profile{}, err
	}
	secrets, err := s.secretsOf(ctx, profile)
	if err == nil {
		env, _, err = environment(profile.Profile, secrets, env, dir)
	}
	return env, profile.Profile, err
}

// Try has claude send one request under a profile, which need not be saved.
func (s Shelf) Try(ctx context.Context, edit api.ProfileEdit, claude string, env []string) (api.ProfileReply, error) {
	edit, err := s.complete(ctx, edit)
	if err != nil {
		return api.ProfileReply{}, err
	}
	env, backend, err := environment(edit.Profile, edit.Secrets, env, "")
	if err != nil {
		return api.ProfileReply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, trialPatience)
	defer cancel()
	model, err := launch.Greet(ctx, claude, env)
	switch {
	case err == nil:
		return api.ProfileReply{Model: model}, nil
	case ctx.Err() != nil:
		return api.ProfileReply{}, TrialSilent.With(api.Args{Limit: int(trialPatience.Seconds())})
	}
	complaint := err.Error()
	for _, secret := range []string{backend.APIKey, backend.Token, edit.Secrets.ProxyPassword} {
		if secret != "" { // some servers quote the key that they refuse
			complaint = strings.ReplaceAll(complaint, secret, "***")
		}
	}
	return api.ProfileReply{}, TrialFailed.With(api.Args{Detail: complaint})
}

func environment(profile api.Profile, secrets api.Secrets, env []string, dir string) ([]string, launch.Backend, error) {
	var unset error
	valueOf := func(variable, kept string) string {
		if variable == "" {
			return kept
		}
		value := strings.TrimSpace(process.Getenv(env, variable))
		if value == "" && unset == nil {
			unset = VariableUnset.With(api.Args{Name: profile.Name, Variable: variable})
		}
		return value
	}
	backend := launch.Backend{
		BaseURL: profile.BaseURL, Proxy: profile.Proxy, Model: profile.Model, FastModel: profile.FastModel, ClaudeDir: profile.ClaudeDir,
	}
	credential := valueOf(profile.SecretVariable, secrets.Credential)
	if profile.Credential == api.APIKey {
		backend.APIKey = credential
	} else {
		backend.Token = credential
	}
	if proxy, ok := webAddress(profile.Proxy); ok && profile.ProxyPassword {
		proxy.User = url.UserPassword(proxy.User.Username(), secrets.ProxyPassword)
		backend.Proxy = proxy.String()
	}
	for _, variable := range profile.Variables {
		backend.Extra = append(backend.Extra, variable.Name+"="+valueOf(variable.From, secrets.Values[variable.Name]))
	}
	if err := cmp.Or(unset, checkSecret(credential)); err != nil {
		return nil, backend, err
	}
	env = backend.Replace(env)
	if file, entry := backend.Overruled(env, dir); file != "" {
		return nil, backend, Overruled.With(api.Args{Name: profile.Name, Path: file, Variable: entry})
	}
	return env, backend, nil
}
