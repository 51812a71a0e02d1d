package profiles

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/profiles/keyring"
)

// SecretLost means that the keyring answers, but no longer has a profile's secrets.
const SecretLost api.Code = "profile.secret_lost"

func (s Shelf) secretsOf(ctx context.Context, profile saved) (secrets api.Secrets, err error) {
	if !profile.UsesKeyring() {
		return secrets, nil
	}
	stored, err := s.Keyring.Get(ctx, profile.Item)
	if keyring.NotFound.Is(err) || (err == nil && json.Unmarshal([]byte(stored), &secrets) != nil) {
		err = SecretLost.With(api.Args{Name: profile.Name})
	}
	return secrets, err
}

// complete checks an edit, and leaves it with exactly the secrets that its profile keeps in the keyring.
// The keyring is asked only for those that the edit does not bring.
func (s Shelf) complete(ctx context.Context, edit api.ProfileEdit) (api.ProfileEdit, error) {
	edit, err := tidy(edit)
	if err != nil {
		return edit, err
	}
	secrets, err := needed(edit.Profile, edit.Secrets, api.Secrets{})
	if err != nil && edit.Existing {
		secrets, err = s.withKept(ctx, edit)
	}
	edit.Secrets = secrets
	return edit, err
}

func (s Shelf) withKept(ctx context.Context, edit api.ProfileEdit) (api.Secrets, error) {
	before, err := s.find(edit.Profile.Name)
	if err != nil {
		return api.Secrets{}, err
	}
	kept, err := s.secretsOf(ctx, before)
	if err != nil {
		return kept, err
	}
	// A secret was given for one server, and does not follow the profile to another.
	moved := server(before.BaseURL) != server(edit.Profile.BaseURL)
	if moved && edit.Profile.CredentialInKeyring() && edit.Secrets.Credential == "" {
		return api.Secrets{}, SecretNeededAgain.Err()
	}
	if moved { // a header or a token may be among them
		kept.Values = nil
	}
	if server(before.Proxy) != server(edit.Profile.Proxy) {
		kept.ProxyPassword = ""
	}
	return needed(edit.Profile, edit.Secrets, kept)
}

func server(address string) string {
	if parsed, ok := webAddress(address); ok {
		return strings.ToLower(parsed.Scheme + "://" + parsed.Host)
	}
	return ""
}

// needed picks each secret of a profile from given, or else from kept.
func needed(profile api.Profile, given, kept api.Secrets) (api.Secrets, error) {
	picked := api.Secrets{Values: map[string]string{}}
	if profile.CredentialInKeyring() {
		if picked.Credential = cmp.Or(given.Credential, kept.Credential); picked.Credential == "" {
			return picked, SecretNeeded.Err()
		}
	}
	if profile.ProxyPassword {
		if picked.ProxyPassword = cmp.Or(given.ProxyPassword, kept.ProxyPassword); picked.ProxyPassword == "" {
			return picked, ProxyPasswordNeeded.Err()
		}
	}
	for _, variable := range profile.Variables {
		if variable.From != "" {
			continue
		}
		value := cmp.Or(given.Values[variable.Name], kept.Values[variable.Name])
		if value == "" || strings.ContainsRune(value, 0) {
			return picked, ValueNeeded.With(api.Args{Variable: variable.Name})
		}
		picked.Values[variable.Name] = value
	}
	return picked, nil
}
