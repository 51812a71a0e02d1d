package composer

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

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
func (c *Composer) suggest() {
	word := wordToComplete(c.field.BeforeCursor())
	if c.word = word; word == "" {
		c.offer("", nil)
		return
	}
	session := c.session.ID
	answer := func(items []ui.Item) {
		if c.word == word && c.session.ID == session {
			c.offer(word, items)
		}
	}
	if word[0] == '@' {
		c.actions.Files(api.FileQuery{Ref: api.Ref{Session: session}, Text: word[1:]}, func(paths []string) { answer(c.fileItems(paths)) })
	} else if c.toLead() {
		c.actions.Commands(session, func(commands []api.Command) { answer(c.commandItems(word[1:], commands)) })
	}
}

func (c *Composer) commandItems(typed string, commands []api.Command) []ui.Item {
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

func (c *Composer) fileItems(paths []string) []ui.Item {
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

func (c *Composer) complete(whole string) {
	typed := wordToComplete(c.field.BeforeCursor())
	c.Focus()
	if c.dismiss(); typed != "" {
		c.field.Complete(typed, whole)
	}
}

func (c *Composer) offer(word string, items []ui.Item) {
	if len(items) == 0 && !c.suggestions.Visible() {
		return
	}
	c.offeredFor, c.field.KeepsTab = word, len(items) > 0
	c.picker.SetItems(items)
	ui.ShowIf(len(items) > 0, c.suggestions)
	c.screen.Relayout()
}

func (c *Composer) dismiss() {
	c.word = ""
	c.offer("", nil)
}

// suggestionKey gives a key to the list, if that is open.
func (c *Composer) suggestionKey(key fyne.KeyName) bool {
	if !c.suggestions.Visible() {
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
