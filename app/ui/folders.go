package ui

import (
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

const (
	folderRowHeight  float32 = 28
	folderListHeight         = 4.5 * folderRowHeight
)

// FolderPicker is a path field over a list of the folders that the path can go on to.
type FolderPicker struct {
	Field *Entry
	View  fyne.CanvasObject

	screen  *Screen
	list    *text.Scroller
	choices []folderChoice
	// onFile, if set, has files listed too, and gets the one that is clicked.
	onFile func(path string)
}

type folderChoice struct {
	label, path string
	file        bool
}

// NewFolderPicker returns a picker whose Field and View go into the window.
func NewFolderPicker(screen *Screen) *FolderPicker {
	p := &FolderPicker{screen: screen, Field: NewEntry(screen, "")}
	p.Field.OnEdited = p.look
	p.list = text.NewScroller(p.row)
	frame := Fill(&text.Box{Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.Radius})
	p.View = Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		height := folderListHeight
		if p.onFile != nil {
			height += 5 * folderRowHeight
		}
		place(frame, text.Rect{W: size.Width, H: size.Height})
		place(p.list, text.Rect{Y: theme.Tight, W: size.Width, H: height})
		return height + 2*theme.Tight
	}, frame, p.list)
	return p
}

// GoTo shows a folder, and gives the field the focus.
func (p *FolderPicker) GoTo(folder string) {
	p.Field.SetValue(strings.TrimSuffix(ShortPath(folder), separator) + separator)
	p.screen.Canvas.Focus(p.Field)
}

func (p *FolderPicker) look() {
	typed, withFiles := p.Field.Value(), p.onFile != nil
	go func() {
		found := foldersAfter(typed, withFiles)
		p.screen.Do(func() {
			if typed == p.Field.Value() {
				p.choices = found
				p.list.SetRows(0, 0) // back to the top
				p.list.SetRows(len(found), 0)
			}
		})
	}()
}

// foldersAfter lists the folders whose paths start with what was typed, after the way up and before any files.
func foldersAfter(typed string, withFiles bool) []folderChoice {
	parent, start := filepath.Split(typed)
	parent = FullPath(parent)
	var found, files []folderChoice
	if up := filepath.Dir(parent); up != parent && start == "" {
		found = append(found, folderChoice{label: "..", path: up})
	}
	if filepath.Dir(parent) == parent && start == "" { // the way up from a drive leads to the others
		for _, drive := range drives() {
			if !strings.EqualFold(drive, parent) {
				found = append(found, folderChoice{label: drive, path: drive})
			}
		}
	}
	entries, _ := os.ReadDir(parent) // the engine names the cause, if the user starts there
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(parent, entry.Name())
		if (entry.Type().IsRegular() && !withFiles) || (name[0] == '.' && start == "") || !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found = append(found, folderChoice{label: name, path: path})
		} else if err == nil && withFiles && info.Mode().IsRegular() {
			files = append(files, folderChoice{label: name, path: path, file: true})
		}
	}
	return append(found, files...)
}

func (p *FolderPicker) row(index int, width float32) *text.Sheet {
	choice, sheet := p.choices[index], &text.Sheet{Height: folderRowHeight}
	icon, tap := icons.Folder, p.GoTo
	if choice.file {
		icon, tap = icons.File, p.onFile
	}
	sheet.Spot(text.Spot{Rect: text.Rect{X: theme.Tight, W: width - 2*theme.Tight, H: folderRowHeight}, Tap: func() { tap(choice.path) }})
	sheet.Icon(text.Rect{X: theme.Pad, W: theme.IconSize, H: folderRowHeight}, icon, theme.Muted)
	words := text.Rect{X: theme.Pad + IconIndent, W: width - IconIndent - 2*theme.Pad, H: folderRowHeight}
	sheet.Line(words, text.Left, text.Style{Size: theme.Control}.Of(choice.label))
	return sheet
}
