package app

import (
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	folderRowHeight  float32 = 28
	folderListHeight         = 5.5 * folderRowHeight
	shownRecent              = 4
)

// AskNewSession asks for a folder and a first prompt, and starts a session with them.
func (a *App) AskNewSession() {
	if a.Show(); a.window == nil || a.frame.Canvas().Overlays().Top() != nil {
		return
	}
	screen := a.window.screen
	picker := newFolderPicker(a, screen)
	prompt := ui.NewGrowingEntry(screen, screen.Say("first_prompt_hint"), 2, 5)
	caption := func(id string) fyne.CanvasObject { return ui.Line(text.Caption.Of(screen.Say(id))) }

	recent := ui.Flow(theme.Tight, text.Left)
	folders := a.memory.folders()
	for _, folder := range folders[:min(len(folders), shownRecent)] {
		recent.Add(ui.NewButton(ui.Plain, filepath.Base(folder), func() { picker.goTo(folder) }).With(icons.Clock).Compact())
	}
	dialog := screen.Ask(ui.Question{
		Title:   screen.Say("new_session"),
		Content: []fyne.CanvasObject{caption("folder"), recent, picker.field, picker.view, caption("first_prompt"), prompt},
		Field:   picker.field, Confirm: screen.Say("start"),
		Do: func(done func(error)) {
			wanted := api.NewSession{Dir: ui.FullPath(picker.field.Value())}
			if strings.TrimSpace(prompt.Value()) != "" {
				wanted.Prompt = prompt.Value()
			}
			a.newSession(wanted, done)
		},
	})
	prompt.OnEnter = dialog.Confirm
	picker.goTo(ui.FullPath(append(folders, "~")[0]))
}

// folderPicker is a path field over a list of the folders that the path can go on to.
type folderPicker struct {
	app     *App
	field   *ui.Entry
	list    *text.Scroller
	view    fyne.CanvasObject
	choices []folderChoice
}

type folderChoice struct{ label, path string }

func newFolderPicker(a *App, screen *ui.Screen) *folderPicker {
	p := &folderPicker{app: a, field: ui.NewEntry(screen, "")}
	p.field.OnEdited = p.look
	p.list = text.NewScroller(p.row)
	frame := ui.Fill(&text.Box{Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.Radius})
	p.view = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		place(frame, text.Rect{W: size.Width, H: size.Height})
		place(p.list, text.Rect{Y: theme.Tight, W: size.Width, H: folderListHeight})
		return folderListHeight + 2*theme.Tight
	}, frame, p.list)
	return p
}

func (p *folderPicker) goTo(folder string) {
	const separator = string(filepath.Separator)
	p.field.SetValue(strings.TrimSuffix(ui.ShortPath(folder), separator) + separator)
	p.app.frame.Canvas().Focus(p.field)
}

func (p *folderPicker) look() {
	typed := p.field.Value()
	var found []folderChoice
	p.app.background(func() error {
		found = foldersAfter(typed)
		return nil
	}, func(error) {
		if typed == p.field.Value() {
			p.choices = found
			p.list.SetRows(0, 0) // back to the top
			p.list.SetRows(len(found), 0)
		}
	})
}

// foldersAfter lists the folders whose paths start with what was typed, after the way up.
func foldersAfter(typed string) []folderChoice {
	parent, start := filepath.Split(typed)
	parent = ui.FullPath(parent)
	var found []folderChoice
	if up := filepath.Dir(parent); up != parent && start == "" {
		found = append(found, folderChoice{"..", up})
	}
	entries, _ := os.ReadDir(parent) // the engine names the cause, if the user starts there
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(parent, entry.Name())
		if entry.Type().IsRegular() || (name[0] == '.' && start == "") || !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found = append(found, folderChoice{name, path})
		}
	}
	return found
}

func (p *folderPicker) row(index int, width float32) *text.Sheet {
	choice, sheet := p.choices[index], &text.Sheet{Height: folderRowHeight}
	sheet.Spot(text.Spot{Rect: text.Rect{X: theme.Tight, W: width - 2*theme.Tight, H: folderRowHeight}, Tap: func() { p.goTo(choice.path) }})
	sheet.Icon(text.Rect{X: theme.Pad, W: theme.IconSize, H: folderRowHeight}, icons.Folder, theme.Muted)
	words := text.Rect{X: theme.Pad + ui.IconIndent, W: width - ui.IconIndent - 2*theme.Pad, H: folderRowHeight}
	sheet.Line(words, text.Left, text.Style{Size: theme.Control}.Of(choice.label))
	return sheet
}
