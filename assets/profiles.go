package assets

import "kaiwu/engine/api"

// Credential says how a profile signs its requests, and where that secret is kept.
func (c *Catalog) Credential(profile api.Profile) string {
	kind := c.Text("profile.credential." + string(profile.Credential))
	switch {
	case profile.CredentialInKeyring():
		return c.Format("profile.in_keyring", api.Args{Name: kind})
	case profile.SecretVariable != "":
		return c.Format("profile.in_variable", api.Args{Name: kind, Value: profile.SecretVariable})
	}
	return kind
}
