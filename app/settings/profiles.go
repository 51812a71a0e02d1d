package settings

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

func (w *Window) profiles(f *Form) fyne.CanvasObject {
	list := ui.Column(0)
	var shown []api.Profile
	f.Follow(func() {
		now := f.Link.Preferences.Profiles
		if list.Objects != nil && reflect.DeepEqual(now, shown) { // new buttons would lose the focus
			return
		}
		rows := []fyne.CanvasObject{described(f.Text("own_login"), f.Text("own_login_means"))}
		for _, profile := range now {
			rows = append(rows, w.profileRow(f, profile))
		}
		shown, list.Objects = now, []fyne.CanvasObject{Card(rows...)}
	})
	chosen := f.choiceOf("default_profile", api.KeyProfile, func() []option {
		options := []option{{label: f.Text("own_login")}}
		if f.value(api.KeyProfile) == api.OwnLogin {
			options[0].value = api.OwnLogin
		}
		for _, profile := range f.Link.Preferences.Profiles {
			options = append(options, option{value: profile.Name, label: profile.Name})
		}
		return options
	})
	add := ui.NewButton(ui.Primary, f.Text("add_profile"), func() { w.edit(api.Profile{Credential: api.BearerToken}) }).With(icons.Plus)
	about := ui.Paragraph(text.Quiet.Of(f.Text("profiles_about")))
	return page(f.Text("profiles"), ui.Column(theme.Pad, beside(about, add), list), Card(chosen.Container))
}

// UseProfile is for someone with no login. Their first profile becomes the one for new sessions.
func (w *Window) UseProfile() {
	if w.Show(Profiles); w.form != nil && w.draft == nil && len(w.link.Preferences.Profiles) == 0 {
		w.edit(api.Profile{Credential: api.BearerToken})
		w.draft.becomesDefault = true
	}
}

func described(name, detail string) fyne.CanvasObject {
	return ui.Column(0, ui.Line(text.Body.Of(name)), ui.Line(text.Caption.Of(detail)))
}

func (w *Window) profileRow(f *Form, profile api.Profile) fyne.CanvasObject {
	facts := []string{cmp.Or(profile.BaseURL, f.Text("anthropic_api")), f.Words.Credential(profile), profile.Model}
	words := described(profile.Name, strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), "  ·  "))
	return ui.Row(words, words,
		ui.NewButton(ui.Quiet, f.Text("remove_profile"), func() { f.askToRemove(profile) }),
		ui.NewButton(ui.Plain, f.Text("edit_profile"), func() { w.edit(profile) }))
}

func (f *Form) askToRemove(profile api.Profile) {
	f.Ask(ui.Question{
		Title:   f.format("remove_title", api.Args{Name: profile.Name}),
		Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(f.Text("remove_means")))},
		Confirm: f.Text("remove_confirm"), Destructive: true,
		Do: func(done func(error)) {
			asUser(f.Link, func(caller api.Caller) (api.None, error) {
				return api.RemoveProfile.Call(f.Link.ctx, f.Link.client, api.ProfileRef{Caller: caller, Name: profile.Name})
			}, func(_ api.None, err error) { done(err) })
		},
	})
}
