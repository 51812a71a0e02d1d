package settings

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const inKeyring, inVariable = "keyring", "variable"

// edit opens the editor on a profile, which is new if it has no name.
func (w *Window) edit(profile api.Profile) {
	d := newDraft(profile)
	w.draft = d
	w.build()
	if !d.existing() {
		w.form.Canvas.Focus(w.firstField)
	}
	Inspect(w.link, api.CheckKeyring, func(_ api.None, err error) {
		if d.noKeyring = err; err != nil && !d.existing() && d.credential == "" {
			d.inVariable = true
		}
		w.refreshDraft(d)
	})
}

func (w *Window) refreshDraft(d *draft) {
	if w.draft == d && w.form != nil {
		w.form.Refresh()
	}
}

func (w *Window) leaveEditor() {
	w.draft = nil
	w.build()
}

// entry is a field that keeps *value up to date.
func (f *Form) entry(hint string, value *string) *ui.Entry {
	entry := ui.NewEntry(f.Screen, hint)
	entry.SetValue(*value)
	entry.OnEdited = func() { *value = entry.Value() }
	return entry
}

func (f *Form) secretEntry(hint string, value *string) *ui.Entry {
	entry := f.entry(hint, value)
	entry.Password = true
	return entry
}

func (w *Window) editor(f *Form) (content, footer fyne.CanvasObject) {
	d := w.draft
	field := func(id string, value *string) *fyne.Container {
		return f.row(id, f.entry(f.Text(id+"_hint"), value)).Container
	}
	w.firstField = f.entry(f.Text("profile_name_hint"), &d.profile.Name)
	title, name := f.Text("new_profile"), f.row("profile_name", w.firstField).Container
	if d.existing() { // sessions and the default refer to a profile by its name
		title = d.saved.Name
		name.Hide()
	}
	kind := f.menu(func() []option { return f.options("credential", "token", "api-key", "none") },
		func() string { return string(d.profile.Credential) },
		func(value string) {
			d.profile.Credential = api.Credential(value)
			f.Refresh()
		})
	hint := f.Text("secret_hint")
	if d.existing() && d.saved.CredentialInKeyring() {
		hint = f.Text("unchanged")
	}
	place, secret, variable := f.secretPlace(d), f.row("secret", f.secretEntry(hint, &d.credential)).Container, field("secret_variable", &d.profile.SecretVariable)
	f.Follow(func() {
		needed := d.profile.Credential != api.NoCredential
		ui.ShowIf(needed, place)
		ui.ShowIf(needed && !d.inVariable, secret)
		ui.ShowIf(needed && d.inVariable, variable)
	})
	return page(title,
		Card(name, field("base_url", &d.profile.BaseURL), f.row("credential", kind).Container, place, secret, variable),
		f.section(f.Text("models"), "", field("profile_model", &d.profile.Model), field("fast_model", &d.profile.FastModel)),
		f.section(f.Text("more"), "", field("proxy", &d.profile.Proxy), field("claude_dir", &d.profile.ClaudeDir), f.variables(d)),
	), w.editorButtons(f, d)
}

func (f *Form) secretPlace(d *draft) *fyne.Container {
	warning := newNote(text.Caption.In(theme.Warning).Of(""))
	f.Follow(func() {
		if d.noKeyring != nil {
			warning.span.Text = f.Text("no_keyring")
		}
	})
	menu := f.menu(func() []option { return f.options("secret_place", inKeyring, inVariable) },
		func() string {
			if d.inVariable {
				return inVariable
			}
			return inKeyring
		},
		func(value string) {
			d.inVariable = value == inVariable
			f.Refresh()
		})
	return f.row("secret_place", menu, warning.Figure).Container
}

func (f *Form) variables(d *draft) fyne.CanvasObject {
	lines := ui.Column(theme.Gap)
	show := func(variable *draftVariable) *ui.Entry {
		hint := f.Text("variable_value_hint")
		if slices.Contains(d.saved.Variables, api.Variable{Name: variable.name}) {
			hint = f.Text("unchanged")
		}
		name, value := f.entry(f.Text("variable_name_hint"), &variable.name), f.secretEntry(hint, &variable.value)
		value.Password = !namesVariable(variable.value)
		pair := ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
			half := text.Rect{W: (size.Width - theme.Gap) / 2, H: name.MinSize().Height}
			place(name, half)
			half.X = half.W + theme.Gap
			place(value, half)
			return half.H
		}, name, value)
		var line fyne.CanvasObject
		line = ui.Row(pair, pair, ui.NewIconButton(icons.Close, f.Text("remove_variable"), func() {
			d.variables = slices.DeleteFunc(d.variables, func(other *draftVariable) bool { return other == variable })
			lines.Remove(line)
			f.Relayout()
		}))
		lines.Add(line)
		return name
	}
	for _, variable := range d.variables {
		show(variable)
	}
	add := ui.NewButton(ui.Plain, f.Text("add_variable"), func() {
		d.variables = append(d.variables, &draftVariable{})
		name := show(d.variables[len(d.variables)-1])
		f.Relayout()
		f.Canvas.Focus(name)
	}).With(icons.Plus)
	return f.row("variables", add, lines).Container
}

func (w *Window) editorButtons(f *Form, d *draft) fyne.CanvasObject {
	outcome := ui.Column(0)
	test := ui.NewButton(ui.Plain, f.Text("test"), func() {
		edit := d.edit()
		edit.Profile.Name = cmp.Or(edit.Profile.Name, f.Text("new_profile"))
		submit(w, d, "testing", api.TryProfile, edit, func(reply api.ProfileReply) { d.passed = &reply })
	})
	save := ui.NewButton(ui.Primary, f.Say("save"), func() {
		submit(w, d, "saving", api.SaveProfile, d.edit(), func(api.None) {
			if d.becomesDefault {
				w.link.Set(api.KeyProfile, d.profile.Name, func(error) {}) // the list shows the default, and what stands in its way
			}
			if w.draft == d {
				w.leaveEditor()
			}
		})
	})
	f.Follow(func() {
		test.Disabled, save.Disabled, outcome.Objects = d.doing != "", d.doing != "", nil
		say := func(icon icons.Icon, color theme.Color, words string) {
			style := text.Quiet.In(color)
			outcome.Add(ui.WithIcon(icon, color, style.LineHeight(), ui.Excerpt(5*style.LineHeight(), func(sheet *text.Sheet, width float32) float32 {
				return sheet.Paragraph(0, 0, width, text.Left, style.Of(words))
			})))
		}
		switch {
		case d.doing != "":
			say(icons.Clock, theme.Muted, f.Text(d.doing))
		case d.failed != nil:
			say(icons.Alert, theme.Danger, f.Explain(d.failed))
		case d.passed != nil:
			say(icons.Check, theme.Success, f.Words.Format("profile.trial_passed", api.Args{Value: d.passed.Model}))
		}
	})
	space := ui.Column(0)
	return ui.Column(theme.Pad, outcome, ui.Row(space, test, space, ui.NewButton(ui.Plain, f.Say("cancel"), w.leaveEditor), save))
}

// submit hands the draft to the engine, and shows that it waits and how it went.
func submit[Out any](w *Window, d *draft, doing string, method api.Method[api.ProfileEdit, Out], edit api.ProfileEdit, passed func(Out)) {
	d.doing, d.passed, d.failed = doing, nil, nil
	w.refreshDraft(d)
	asUser(w.link, func(caller api.Caller) (Out, error) {
		edit.Caller = caller
		return method.Call(w.link.ctx, w.link.client, edit)
	}, func(out Out, err error) {
		if d.doing, d.failed = "", err; err == nil {
			passed(out)
		}
		w.refreshDraft(d)
	})
}
