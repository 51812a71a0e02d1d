package profiles

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
)

// What can be wrong with a profile. None of these quotes a value that may be a secret in the wrong field.
const (
	BadName             api.Code = "profile.bad_name"
	BadURL              api.Code = "profile.bad_url"
	URLHoldsSecret      api.Code = "profile.url_holds_secret"
	URLEndsInPath       api.Code = "profile.url_ends_in_path"
	BadProxy            api.Code = "profile.bad_proxy"
	BadCredential       api.Code = "profile.bad_credential"
	URLNeedsSecret      api.Code = "profile.url_needs_secret"
	BadSecret           api.Code = "profile.bad_secret"
	BadModel            api.Code = "profile.bad_model"
	BadVariable         api.Code = "profile.bad_variable"
	ReservedVariable    api.Code = "profile.reserved_variable"
	RepeatedVariable    api.Code = "profile.repeated_variable"
	BadClaudeDir        api.Code = "profile.bad_claude_dir"
	SecretNeeded        api.Code = "profile.secret_needed"
	SecretNeededAgain   api.Code = "profile.secret_needed_again"
	ProxyPasswordNeeded api.Code = "profile.proxy_password_needed"
	ValueNeeded         api.Code = "profile.value_needed"
)

const longestName = 40

// Check returns what is wrong with an edit, apart from secrets that it lacks.
func Check(edit api.ProfileEdit) error {
	_, err := tidy(edit)
	return err
}

// tidy returns the edit as it is to be kept, or what is wrong with it.
func tidy(edit api.ProfileEdit) (api.ProfileEdit, error) {
	p := &edit.Profile
	for _, field := range []*string{&p.Name, &p.BaseURL, &p.SecretVariable, &p.Proxy, &p.Model, &p.FastModel, &p.ClaudeDir, &edit.Secrets.Credential} {
		*field = strings.TrimSpace(*field)
	}
	p.BaseURL, p.SecretVariable = strings.TrimRight(p.BaseURL, "/"), strings.TrimPrefix(p.SecretVariable, "$")
	if p.Credential == api.NoCredential {
		p.SecretVariable = ""
	}
	err := cmp.Or(checkName(p.Name), checkURL(p.BaseURL), checkCredential(*p), checkSecret(edit.Secrets.Credential),
		tidyProxy(p, &edit.Secrets), checkModel(p.Model), checkModel(p.FastModel), checkVariables(p.Variables), tidyClaudeDir(p))
	return edit, err
}

func checkName(name string) error {
	unprintable := strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) })
	if name == "" || unprintable || name[0] == '-' || utf8.RuneCountInString(name) > longestName || strings.EqualFold(name, api.OwnLogin) {
		return BadName.With(api.Args{Limit: longestName, Value: api.OwnLogin})
	}
	return nil
}

func webAddress(address string) (*url.URL, bool) {
	parsed, err := url.Parse(address)
	return parsed, err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Hostname() != ""
}

func checkURL(address string) error {
	parsed, ok := webAddress(address)
	switch {
	case address == "":
		return nil
	case !ok:
		return BadURL.Err()
	case parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "":
		return URLHoldsSecret.Err()
	}
	for _, added := range []string{"/v1/messages", "/v1"} {
		if shorter, found := strings.CutSuffix(address, added); found {
			return URLEndsInPath.With(api.Args{Instead: shorter})
		}
	}
	return nil
}

func checkCredential(p api.Profile) error {
	switch {
	case !slices.Contains(api.Credentials, p.Credential):
		return BadCredential.Err()
	case p.Credential == api.NoCredential && p.BaseURL != "":
		return URLNeedsSecret.Err()
	case p.SecretVariable != "":
		return checkVariableName(p.SecretVariable)
	}
	return nil
}

// checkSecret refuses what no HTTP header can carry, which Claude would report with the secret in its message.
func checkSecret(secret string) error {
	if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return BadSecret.Err()
	}
	return nil
}

// tidyProxy moves a password from the address to the secrets.
func tidyProxy(p *api.Profile, secrets *api.Secrets) error {
	if p.ProxyPassword = false; p.Proxy == "" {
		return nil
	}
	proxy, ok := webAddress(p.Proxy)
	// After / ? or # in a password, the address can still parse, with the password as its port and path.
	if !ok || strings.Contains(proxy.Path+proxy.RawQuery+proxy.Fragment, "@") {
		return BadProxy.Err()
	}
	if password, given := proxy.User.Password(); given {
		secrets.ProxyPassword, proxy.User = password, url.User(proxy.User.Username())
	}
	p.Proxy, p.ProxyPassword = proxy.String(), proxy.User != nil
	return nil
}

func checkModel(model string) error {
	if strings.ContainsFunc(model, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return BadModel.With(api.Args{Value: model})
	}
	return nil
}

func checkVariableName(name string) error {
	if ok, _ := regexp.MatchString(`^[A-Za-z_]\w*$`, name); !ok {
		return BadVariable.Err()
	}
	return nil
}

func checkVariables(variables []api.Variable) error {
	seen := map[string]bool{}
	for _, variable := range variables {
		if err := cmp.Or(checkVariableName(variable.Name), checkVariableName(cmp.Or(variable.From, variable.Name))); err != nil {
			return err
		}
		if name := strings.ToUpper(variable.Name); slices.Contains(launch.ReservedVariables, name) || strings.HasPrefix(name, "KAIWU_") {
			return ReservedVariable.With(api.Args{Variable: variable.Name})
		}
		if seen[variable.Name] {
			return RepeatedVariable.With(api.Args{Variable: variable.Name})
		}
		seen[variable.Name] = true
	}
	return nil
}

func tidyClaudeDir(p *api.Profile) error {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(p.ClaudeDir), "~/") {
		p.ClaudeDir = filepath.Join(home, p.ClaudeDir[2:])
	}
	if info, err := os.Stat(p.ClaudeDir); p.ClaudeDir != "" && (!filepath.IsAbs(p.ClaudeDir) || (err == nil && !info.IsDir())) {
		return BadClaudeDir.With(api.Args{Path: p.ClaudeDir})
	}
	return nil
}
