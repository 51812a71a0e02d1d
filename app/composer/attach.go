package composer

import (
	"mime"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/extras"
	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const tallestTray = 160

var thumbnailed = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// tray is the part of the composer that shows what will go with the message.
type tray struct {
	*fyne.Container
	photos       *markdown.Photos
	attach, chip *ui.Button
	comments     int
	// reversed says that the user has turned the chip from its usual state: on for the lead, off for a run.
	reversed bool
}

func (c *Composer) makeTray() {
	c.tray.Container = ui.Column(theme.Tight)
	c.tray.photos = &markdown.Photos{Say: c.screen.Say, Do: c.screen.Do, OnReady: c.trayChanged}
	c.tray.attach = ui.NewIconButton(icons.Plus, c.screen.Say("attach"), c.AskFile).Compact()
	c.tray.chip = ui.NewButton(ui.Lit, "", func() {
		c.tray.reversed = !c.tray.reversed
		c.chosen()
	}).Compact()
	c.field.OnPasteOther = func() {
		view := c.view()
		c.actions.PasteImage(func(path string) { c.attachTo(view, path) })
	}
}

// Attach adds files to the message that is being written.
func (c *Composer) Attach(paths ...string) { c.attachTo(c.view(), paths...) }

func (c *Composer) attachTo(view string, paths ...string) {
	files := slices.Clone(c.drafts.Attached(view))
	for _, path := range paths {
		if !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	c.drafts.SetAttached(view, files)
	c.trayChanged()
}

func (c *Composer) detach(attachment api.Attachment) {
	files := slices.Clone(c.drafts.Attached(c.view()))
	c.drafts.SetAttached(c.view(), slices.DeleteFunc(files, func(path string) bool { return path == attachment.Path }))
	c.actions.Release([]string{attachment.Path})
	c.chosen()
}

// AskFile lets the user pick a file to attach.
func (c *Composer) AskFile() {
	ui.AskFile(c.screen, c.screen.Say("attach_title"), c.screen.Say("attach_confirm"), c.session.Dir, func(path string) {
		c.Attach(path)
		c.Focus()
	})
}

// SetComments says how many draft comments the session has. The caller lays the window out again.
func (c *Composer) SetComments(count int) {
	if c.tray.comments = count; count == 0 {
		c.tray.reversed = false
	}
	c.label()
}

func (c *Composer) trayChanged() {
	c.label()
	c.screen.Relayout()
}

func (c *Composer) takesExtras() bool {
	return c.toLead() || c.choice.Current().Kind == string(api.RunAgent)
}

// files returns those that go with the message.
func (c *Composer) files() []string {
	if !c.takesExtras() {
		return nil
	}
	return c.drafts.Attached(c.view())
}

func (c *Composer) commentsGo() bool {
	return c.tray.comments > 0 && c.takesExtras() && c.toLead() != c.tray.reversed
}

func (c *Composer) commentChoice() api.CommentChoice {
	switch {
	case c.tray.comments > 0 && !c.commentsGo():
		return api.WithoutComments
	case c.tray.comments == 0 || (c.toLead() && c.writing()): // the engine keeps them from a slash command
		return api.CommentsIfForLead
	}
	return api.WithComments
}

func (c *Composer) labelTray() {
	var attached api.Extras
	for _, path := range c.drafts.Attached(c.view()) {
		attachment := api.Attachment{Name: filepath.Base(path), Path: path}
		if kind := mime.TypeByExtension(filepath.Ext(path)); slices.Contains(thumbnailed, kind) {
			attachment.Image = kind
		}
		attached.Attachments = append(attached.Attachments, attachment)
	}
	c.tray.Objects = nil
	add := func(part fyne.CanvasObject) {
		c.tray.Objects = append(c.tray.Objects, ui.Panel(&text.Box{}, theme.Tight, 2, part))
	}
	if attached.Attachments == nil {
		c.tray.photos.Forget()
	} else {
		painter := extras.Painter{Screen: c.screen, Photos: c.tray.photos, OnRemove: c.detach}
		add(ui.Excerpt(tallestTray, func(sheet *text.Sheet, width float32) float32 { return painter.Set(sheet, 0, 0, width, &attached) }))
	}
	if chip := c.tray.chip; c.tray.comments > 0 {
		chip.Label, chip.Disabled = c.screen.SayWith("review_comments", api.Args{Count: c.tray.comments}), !c.takesExtras()
		if chip.Icon, chip.Emphasis = icons.Box, ui.Plain; c.commentsGo() {
			chip.Icon, chip.Emphasis = icons.BoxOn, ui.Lit
		}
		add(ui.Flow(theme.Tight, text.Left, chip, ui.NewButton(ui.Quiet, c.screen.Say("show_comments"), c.OnComments).Compact()))
	}
	if c.tray.Objects != nil && !c.takesExtras() {
		warning := text.Caption.In(theme.Warning)
		add(ui.WithIcon(icons.Info, theme.Warning, warning.LineHeight(), ui.Paragraph(warning.Of(c.screen.Say("extras_kept")))))
	}
}
