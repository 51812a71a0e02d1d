// Package profiles keeps backend profiles: what is no secret in a file, and the rest in the system's keyring.
package profiles

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/engine/profiles/keyring"
	"kaiwu/engine/settings"
)

// Errors of keeping profiles.
const (
	Unknown    api.Code = "profile.unknown"
	NameTaken  api.Code = "profile.name_taken"
	Damaged    api.Code = "profile.damaged"
	SecretLeft api.Code = "profile.secret_left"
)

// editing keeps two changes at once from losing one of them. It is never held during a call to the keyring.
var editing sync.Mutex

// Shelf is the profiles of one home, as one caller reaches them.
type Shelf struct {
	Home    homedir.Home
	Keyring keyring.Keyring
}

// saved is a profile in the file.
type saved struct {
	api.Profile
	// Item names its secrets in the keyring. Each save makes a new one, so that no crash pairs a key with another URL.
	Item string `json:"keyring_item,omitempty"`
}

// File is where the profiles of a home are kept.
func File(home homedir.Home) string { return filepath.Join(home.Data, "profiles.json") }

func (s Shelf) read() ([]saved, error) {
	var all []saved
	data, err := os.ReadFile(File(s.Home))
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, Damaged.With(api.Args{Path: File(s.Home), Detail: err.Error()})
	}
	return all, nil
}

func index(all []saved, name string) int {
	return slices.IndexFunc(all, func(p saved) bool { return strings.EqualFold(p.Name, strings.TrimSpace(name)) })
}

func (s Shelf) find(name string) (saved, error) {
	all, err := s.read()
	if err != nil {
		return saved{}, err
	}
	if at := index(all, name); at >= 0 {
		return all[at], nil
	}
	return saved{}, Unknown.With(api.Args{Name: name})
}

// List returns the profiles, oldest first.
func (s Shelf) List() ([]api.Profile, error) {
	all, err := s.read()
	list := make([]api.Profile, len(all))
	for i, profile := range all {
		list[i] = profile.Profile
	}
	return list, err
}

// Save keeps a profile. After an error, all is as it was.
func (s Shelf) Save(ctx context.Context, edit api.ProfileEdit) error {
	if taken, err := s.find(edit.Profile.Name); err == nil && !edit.Existing {
		return NameTaken.With(api.Args{Name: taken.Name})
	}
	edit, err := s.complete(ctx, edit)
	if err != nil {
		return err
	}
	next := saved{Profile: edit.Profile}
	if next.UsesKeyring() {
		next.Item = next.Name + " " + rand.Text()[:10]
		secrets, _ := json.Marshal(edit.Secrets) // strings always encode
		if err := s.Keyring.Set(ctx, next.Item, string(secrets)); err != nil {
			return err
		}
	}
	unused, err := s.replace(next.Name, edit.Existing, next)
	if err != nil {
		unused = next
	}
	if err := s.forgetSecrets(ctx, unused); err != nil {
		slog.Warn("an unused item stays in the keyring", "item", unused.Item, "error", err)
	}
	return err
}

// Remove forgets a profile, even if its secrets cannot be reached; it then says so.
func (s Shelf) Remove(ctx context.Context, name string) error {
	removed, err := s.replace(name, true)
	if err != nil {
		return err
	}
	if s.forgetSecrets(ctx, removed) != nil {
		return SecretLeft.With(api.Args{Name: removed.Name, ID: removed.Item})
	}
	return nil
}

func (s Shelf) forgetSecrets(ctx context.Context, profile saved) error {
	if profile.Item == "" {
		return nil
	}
	return s.Keyring.Remove(context.WithoutCancel(ctx), profile.Item)
}

// replace puts next, or nothing, in the place of the profile with this name, and returns what was there.
func (s Shelf) replace(name string, existing bool, next ...saved) (previous saved, err error) {
	editing.Lock()
	defer editing.Unlock()
	all, err := s.read()
	switch at := index(all, name); {
	case err != nil:
		return previous, err
	case at < 0 && existing:
		return previous, Unknown.With(api.Args{Name: name})
	case at < 0:
		all = append(all, next...)
	case !existing:
		return previous, NameTaken.With(api.Args{Name: name})
	default:
		previous = all[at]
		all = slices.Replace(all, at, at+1, next...)
	}
	data, _ := json.MarshalIndent(all, "", "  ") // strings always encode
	if err := settings.ReplaceFile(File(s.Home), string(data)+"\n"); err != nil {
		return previous, settings.Unwritable.With(api.Args{Path: File(s.Home), Detail: err.Error()})
	}
	return previous, nil
}
