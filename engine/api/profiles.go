package api

import "slices"

// The methods for backend profiles.
var (
	ListProfiles  = Method[None, []Profile]("profile.list")
	SaveProfile   = Method[ProfileEdit, None]("profile.save")
	RemoveProfile = Method[ProfileRef, None]("profile.remove")
	// TryProfile sends one short request the way a session would. It saves nothing.
	TryProfile = Method[ProfileEdit, ProfileReply]("profile.try")
	// CheckKeyring fails if secrets cannot be kept.
	CheckKeyring = Method[Caller, None]("keyring.check")
)

// OwnLogin stands for no profile: Claude uses its own login and what the environment gives it.
const OwnLogin = "login"

// Profile is a backend for Claude Code. It holds no secret.
type Profile struct {
	Name string `json:"name"`
	// BaseURL is empty for Anthropic's own API.
	BaseURL    string     `json:"base_url,omitempty"`
	Credential Credential `json:"credential"`
	// SecretVariable names the caller's variable that holds the key or token. Without it the keyring does.
	SecretVariable string `json:"secret_variable,omitempty"`
	// Proxy is an address without its password, which is in the keyring if ProxyPassword is set.
	Proxy         string `json:"proxy,omitempty"`
	ProxyPassword bool   `json:"proxy_password,omitempty"`
	// Model answers by default, and FastModel does Claude's errands.
	Model     string     `json:"model,omitempty"`
	FastModel string     `json:"fast_model,omitempty"`
	Variables []Variable `json:"variables,omitempty"`
	ClaudeDir string     `json:"claude_dir,omitempty"`
}

// CredentialInKeyring reports whether the profile has a key or token that the keyring holds.
func (p Profile) CredentialInKeyring() bool {
	return p.Credential != NoCredential && p.SecretVariable == ""
}

// UsesKeyring reports whether the keyring holds any part of the profile.
func (p Profile) UsesKeyring() bool {
	return p.CredentialInKeyring() || p.ProxyPassword || slices.ContainsFunc(p.Variables, func(v Variable) bool { return v.From == "" })
}

// Credential says how Claude identifies itself to a backend.
type Credential string

// The kinds of credential.
const (
	BearerToken Credential = "token"
	APIKey      Credential = "api-key"
	// NoCredential leaves it to the login in the Claude folder, or to the profile's variables.
	NoCredential Credential = "none"
)

// Credentials lists the kinds of credential.
var Credentials = []Credential{BearerToken, APIKey, NoCredential}

// Variable is an extra variable of a profile.
type Variable struct {
	Name string `json:"name"`
	// From names the caller's variable that holds the value. Without it the keyring does.
	From string `json:"from,omitempty"`
}

// Secrets are the parts of a profile that only the keyring keeps. The engine never sends them to a client.
type Secrets struct {
	Credential    string `json:"credential,omitempty"`
	ProxyPassword string `json:"proxy_password,omitempty"`
	// Values has those of the extra variables, by name.
	Values map[string]string `json:"values,omitempty"`
}

// ProfileEdit is a new profile, or the next state of a saved one.
type ProfileEdit struct {
	Caller
	Profile Profile `json:"profile"`
	Secrets Secrets `json:"secrets"`
	// Existing means that the profile of this name is changed. It keeps each secret that is left empty.
	Existing bool `json:"existing"`
}

// ProfileRef names a profile.
type ProfileRef struct {
	Caller
	Name string `json:"name"`
}

// ProfileReply describes a backend's answer.
type ProfileReply struct {
	Model string `json:"model"`
}
