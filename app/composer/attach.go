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

const tallestFiles = 160

var thumbnailed = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// enclosures is the part of the composer that shows what will go with the message: files and review comments.
type enclosures struct {
	*fyne.Container
	screen  *ui.Screen
	actions Actions
	drafts  Drafts
	photos  *markdown.Photos
	chip    *ui.Button

	view     string // the key in drafts
	to       api.Recipient
	comments int
	// reversed says that the user has turned the chip from its usual state: on for the lead, off for a run.
	reversed bool
	// onChanged is told of any change, and onClicked of one that the user made here.
	onChanged, onClicked func()
}

func newEnclosures(screen *ui.Screen, actions Actions, drafts Drafts, onChanged, onClicked func()) *enclosures {
	e := &enclosures{Container: ui.Column(theme.Tight), screen: screen, actions: actions, drafts: drafts, onChanged: onChanged, onClicked: onClicked}
	e.photos = &markdown.Photos{Say: screen.Say, Do: screen.Do, OnReady: onChanged}
	e.chip = ui.NewButton(ui.Lit, "", func() {
		e.reversed = !e.reversed
		onClicked()
	}).Compact()
	return e
}

// paste attaches the clipboard's image to the view that is open now, even if another is open once it has been saved.
func (e *enclosures) paste() {
	view := e.view
	e.actions.PasteImage(func(path string) { e.attachTo(view, path) })
}

func (e *enclosures) attachTo(view string, paths ...string) {
	files := slices.Clone(e.drafts.Attached(view))
	for _, path := range paths {
		if !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	e.drafts.SetAttached(view, files)
	e.onChanged()
}

func (e *enclosures) detach(attachment api.Attachment) {
	files := slices.Clone(e.drafts.Attached(e.view))
	e.drafts.SetAttached(e.view, slices.DeleteFunc(files, func(path string) bool { return path == attachment.Path }))
	e.actions.Release([]string{attachment.Path})
	e.onClicked()
}

func (e *enclosures) setComments(count int) {
	if e.comments = count; count == 0 {
		e.reversed = false
	}
}

// files returns those that go with the message.
func (e *enclosures) files() []string {
	if !e.to.TakesExtras() {
		return nil
	}
	return e.drafts.Attached(e.view)
}

func (e *enclosures) commentsGo() bool {
	return e.comments > 0 && e.to.TakesExtras() && (e.to.ID == api.Lead) != e.reversed
}

func (e *enclosures) commentChoice(hasText bool) api.CommentChoice {
	switch {
	case e.comments > 0 && !e.commentsGo():
		return api.WithoutComments
	case e.comments == 0 || (e.to.ID == api.Lead && hasText): // the engine then leaves them out if the text is a slash command
		return api.CommentsIfForLead
	}
	return api.WithComments
}

func (e *enclosures) show(to api.Recipient, onComments func()) {
	e.to = to
	var attached api.Extras
	for _, path := range e.drafts.Attached(e.view) {
		attachment := api.Attachment{Name: filepath.Base(path), Path: path}
		if kind := mime.TypeByExtension(filepath.Ext(path)); slices.Contains(thumbnailed, kind) {
			attachment.Image = kind
		}
		attached.Attachments = append(attached.Attachments, attachment)
	}
	e.Objects = nil
	add := func(part fyne.CanvasObject) {
		e.Objects = append(e.Objects, ui.Panel(&text.Box{}, theme.Tight, 2, part))
	}
	if attached.Attachments == nil {
		e.photos.Forget()
	} else {
		painter := extras.Painter{Screen: e.screen, Photos: e.photos, OnRemove: e.detach}
		add(ui.Excerpt(tallestFiles, func(sheet *text.Sheet, width float32) float32 { return painter.Set(sheet, 0, 0, width, &attached) }))
	}
	if chip := e.chip; e.comments > 0 {
		chip.Label, chip.Disabled = e.screen.SayWith("review_comments", api.Args{Count: e.comments}), !e.to.TakesExtras()
		if chip.Icon, chip.Emphasis = icons.Box, ui.Plain; e.commentsGo() {
			chip.Icon, chip.Emphasis = icons.BoxOn, ui.Lit
		}
		add(ui.Flow(theme.Tight, text.Left, chip, ui.NewButton(ui.Quiet, e.screen.Say("show_comments"), onComments).Compact()))
	}
	if e.Objects != nil && !e.to.TakesExtras() {
		warning := text.Caption.In(theme.Warning)
		add(ui.WithIcon(icons.Info, theme.Warning, warning.LineHeight(), ui.Paragraph(warning.Of(e.screen.Say("extras_kept")))))
	}
}
