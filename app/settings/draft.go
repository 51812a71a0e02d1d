package settings

import (
	"strings"

	"kaiwu/engine/api"
)

// draft is a profile as far as it has been typed. It outlives the widgets, which a change of page or language replaces.
type draft struct {
	profile api.Profile
	// saved is the profile before this edit; it has no name if there was none.
	saved      api.Profile
	credential string
	// inVariable means that the key or token is to come from a variable, not from the keyring.
	inVariable     bool
	variables      []*draftVariable
	becomesDefault bool

	// noKeyring is why secrets cannot be kept.
	noKeyring error
	// doing is the message that says what the engine is at. Then one of passed and failed says how it went.
	doing  string
	passed *api.ProfileReply
	failed error
}

// draftVariable has a value for the keyring or, written as $NAME, the variable to take it from.
type draftVariable struct{ name, value string }

func newDraft(profile api.Profile) *draft {
	d := &draft{profile: profile, saved: profile, inVariable: profile.SecretVariable != ""}
	for _, variable := range profile.Variables {
		row := &draftVariable{name: variable.Name}
		if variable.From != "" {
			row.value = "$" + variable.From
		}
		d.variables = append(d.variables, row)
	}
	return d
}

func (d *draft) existing() bool { return d.saved.Name != "" }

func (d *draft) edit() api.ProfileEdit {
	edit := api.ProfileEdit{Profile: d.profile, Existing: d.existing(), Secrets: api.Secrets{Values: map[string]string{}}}
	if edit.Profile.Variables = nil; !d.inVariable {
		edit.Profile.SecretVariable, edit.Secrets.Credential = "", d.credential
	}
	for _, row := range d.variables {
		variable := api.Variable{Name: strings.TrimSpace(row.name)}
		switch {
		case variable.Name == "" && row.value == "":
			continue
		case namesVariable(row.value):
			variable.From = row.value[1:]
		default:
			edit.Secrets.Values[variable.Name] = row.value
		}
		edit.Profile.Variables = append(edit.Profile.Variables, variable)
	}
	return edit
}

// namesVariable takes only capitals for a name, so that a password that begins with $ is not written to a file.
func namesVariable(value string) bool {
	name, marked := strings.CutPrefix(value, "$")
	return marked && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}
