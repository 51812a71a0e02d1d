package composer

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// completer offers slash commands and file names for the word at the cursor, in a list above the field.
type completer struct {
	*fyne.Container
	screen  *ui.Screen
	actions Actions
	field   *ui.Entry
	picker  *ui.Picker

	session string
	// word is what is being completed. offeredFor is the word that the list's items complete, which may be an earlier one.
	word, offeredFor string
}

func newCompleter(screen *ui.Screen, actions Actions, field *ui.Entry) *completer {
	c := &completer{screen: screen, actions: actions, field: field, picker: ui.NewPicker(6)}
	c.Container = ui.Panel(&text.Box{Fill: theme.Raised, Stroke: theme.Border, Radius: theme.CardRadius}, theme.Tight, theme.Tight, c.picker.Container)
	c.Hide()
	return c
}

// wordToComplete returns the /command that is all of before, or the @file that it ends in.
func wordToComplete(before string) string {
	start := len(strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsSpace(r) }))
	if start == 0 && strings.HasPrefix(before, "/") {
		return before
	}
	at := strings.LastIndex(before[start:], "@")
	if at < 0 {
		return ""
	}
	// Chinese puts no space before a mention; after a Latin letter it is an address.
	if previous, _ := utf8.DecodeLastRuneInString(before[:start+at]); previous < utf8.RuneSelf && !unicode.IsSpace(previous) && previous != '(' {
		return ""
	}
	return before[start+at:]
}

// suggest looks for what the word at the cursor could become. An answer that comes too late is dropped.
func (c *completer) suggest(session string, withCommands bool) {
	word := wordToComplete(c.field.BeforeCursor())
	if c.word, c.session = word, session; word == "" {
		c.offer("", nil)
		return
	}
	answer := func(items []ui.Item) {
		if c.word == word && c.session == session {
			c.offer(word, items)
		}
	}
	if word[0] == '@' {
		c.actions.Files(api.FileQuery{Ref: api.Ref{Session: session}, Text: word[1:]}, func(paths []string) { answer(c.fileItems(paths)) })
	} else if withCommands {
		c.actions.Commands(session, func(commands []api.Command) { answer(c.commandItems(word[1:], commands)) })
	}
}

func (c *completer) commandItems(typed string, commands []api.Command) []ui.Item {
	var starting, holding []ui.Item
	for _, command := range commands {
		item := ui.Item{Label: "/" + command.Name, Detail: c.screen.Words.Command(command).Description, Pick: func() { c.complete("/" + command.Name + " ") }}
		if at := strings.Index(strings.ToLower(command.Name), strings.ToLower(typed)); at == 0 {
			starting = append(starting, item)
		} else if at > 0 {
			holding = append(holding, item)
		}
	}
	return slices.Concat(starting, holding)
}

func (c *completer) fileItems(paths []string) []ui.Item {
	items := make([]ui.Item, len(paths))
	for i, file := range paths {
		folder, name := path.Split(strings.TrimSuffix(file, "/"))
		icon, mention := icons.File, "@"+file+" "
		if strings.HasSuffix(file, "/") { // the list goes on inside it
			icon, mention, name = icons.Folder, "@"+file, name+"/"
		}
		if strings.ContainsFunc(file, unicode.IsSpace) {
			mention = `@"` + file + `" `
		}
		items[i] = ui.Item{Icon: icon, Label: name, Detail: folder, Pick: func() { c.complete(mention) }}
	}
	return items
}

func (c *completer) complete(whole string) {
	typed := wordToComplete(c.field.BeforeCursor())
	c.screen.Canvas.Focus(c.field)
	if c.dismiss(); typed != "" {
		c.field.Complete(typed, whole)
	}
}

func (c *completer) offer(word string, items []ui.Item) {
	if len(items) == 0 && !c.Visible() {
		return
	}
	c.offeredFor, c.field.KeepsTab = word, len(items) > 0
	c.picker.SetItems(items)
	ui.ShowIf(len(items) > 0, c.Container)
	c.screen.Relayout()
}

func (c *completer) dismiss() {
	c.word = ""
	c.offer("", nil)
}

// key gives a key to the list, if that is open, and reports whether the list used it.
func (c *completer) key(key fyne.KeyName) bool {
	if !c.Visible() {
		return false
	}
	word := wordToComplete(c.field.BeforeCursor())
	entering := ui.IsEnter(key)
	switch {
	case key == fyne.KeyEscape:
		c.dismiss()
		return true
	case key == fyne.KeyLeft, key == fyne.KeyRight, key == fyne.KeyHome, key == fyne.KeyEnd, word != c.word,
		entering && (word != c.offeredFor || c.picker.Current().Label == word): // typed to its end, or faster than the list
		c.dismiss()
		return false
	}
	return c.picker.Key(key)
}
