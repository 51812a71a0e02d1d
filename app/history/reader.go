package history

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/transcript"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const pageSize = 100

// reader shows one conversation a page at a time, and fetches the next as the user nears it.
type reader struct {
	*fyne.Container
	screen       *ui.Screen
	actions      Actions
	conversation *transcript.View
	body, blank  *fyne.Container
	resume, how  *ui.Button

	shown api.Conversation
	// earlier and later are the entries at the edges of what is loaded, or empty where the conversation ends.
	earlier, later string
	loading        bool
	opened         int // counts the conversations, so that a late page of another is dropped
	resuming       bool
	exportedTo     string
}

func newReader(screen *ui.Screen, actions Actions) *reader {
	r := &reader{screen: screen, actions: actions, conversation: transcript.New(screen)}
	r.conversation.OnMoved = r.readOn
	r.conversation.OnLatest = func() bool {
		if r.later == "" {
			return false
		}
		r.open(r.shown, "", "")
		return true
	}
	r.resume = ui.NewButton(ui.Primary, "", func() { r.resumeUnder("") })
	r.how = ui.NewIconButton(icons.Down, screen.Say("resume_under"), func() {
		name := func(runtime api.Runtime) string {
			return screen.SayWith("resume_as", api.Args{Value: screen.Say("runtime." + string(runtime))})
		}
		screen.ShowMenu(r.how, ui.Choices([]api.Runtime{api.Terminal, api.SDK, api.Legacy}, "", name, r.resumeUnder)...)
	})
	r.how.Emphasis = ui.Plain
	title, edge := text.NewFigure(r.drawTitle), ui.Rule()
	bar := ui.Row(title, title, ui.NewButton(ui.Plain, screen.Say("export"), r.askExport), r.resume, r.how)
	note := text.NewFigure(r.drawNote)
	r.body = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		top := barHeight + note.HeightFor(size.Width)
		place(bar, text.Rect{X: theme.Margin, W: size.Width - theme.Margin - theme.Wide, H: barHeight})
		place(edge, text.Rect{Y: barHeight - 1, W: size.Width, H: 1})
		place(note, text.Rect{Y: barHeight, W: size.Width, H: top - barHeight})
		place(r.conversation.Container, text.Rect{Y: top, W: size.Width, H: size.Height - top})
		return size.Height
	}, bar, edge, note, r.conversation.Container)
	r.body.Hide()
	r.blank = ui.Empty(icons.Clock, screen.Say("history_title"), screen.Say("history_advice"))
	r.Container = ui.Arrange(func(objects []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		for _, object := range objects {
			place(object, text.Rect{W: size.Width, H: size.Height})
		}
		return size.Height
	}, r.body, r.blank)
	return r
}

func (r *reader) drawTitle(sheet *text.Sheet, size fyne.Size) {
	sheet.Height = barHeight
	sheet.Line(text.Rect{Y: 7, W: size.Width, H: 24}, text.Left, text.Title.Of(r.shown.Title))
	sheet.Line(text.Rect{Y: 30, W: size.Width, H: lineHeight}, text.Left, text.Caption.In(theme.Faint).Of(when(r.shown.Updated)+"   "+ui.ShortPath(r.shown.Dir)))
}

func (r *reader) drawNote(sheet *text.Sheet, size fyne.Size) {
	words, wash := text.Quiet.In(theme.Warning).Of(r.screen.Say("open_elsewhere_means")), theme.WarningWash
	if r.exportedTo != "" {
		words, wash = text.Quiet.In(theme.Success).Of(r.screen.SayWith("exported", api.Args{Path: ui.ShortPath(r.exportedTo)})), theme.SuccessWash
	} else if !elsewhere(r.shown) {
		return
	}
	back := sheet.Box(text.Box{Rect: text.Rect{W: size.Width}, Fill: wash})
	back.H = sheet.Paragraph(theme.Margin, theme.Gap, size.Width-2*theme.Margin, text.Left, words) + theme.Gap
	sheet.Height = back.H
}

func (r *reader) close() {
	r.opened++
	r.shown, r.earlier, r.later, r.loading, r.exportedTo = api.Conversation{}, "", "", false, ""
	r.conversation.Clear()
	r.body.Hide()
	r.blank.Show()
}

// open shows the end of a conversation or, if one is named, an entry with the query's words marked.
func (r *reader) open(conversation api.Conversation, entry, query string) {
	r.close()
	r.shown = conversation
	r.blank.Hide()
	r.body.Show()
	r.conversation.ShowSession(api.Session{Dir: conversation.Dir})
	r.conversation.SetActivity(r.screen.Say("reading"))
	r.label()
	request := api.PageRequest{Before: pageSize}
	if entry != "" {
		request = api.PageRequest{At: entry, Before: pageSize / 2, After: pageSize / 2}
	}
	r.fetch(request, func(page api.Page) {
		r.shown = page.Conversation
		r.earlier, r.later = edges(page)
		r.conversation.Apply(api.LogChange{Entries: page.Entries})
		r.label()
		r.conversation.ShowEntry(entry, query)
	})
}

func edges(page api.Page) (earlier, later string) {
	if page.Earlier && len(page.Entries) > 0 {
		earlier = page.Entries[0].ID
	}
	if page.Later && len(page.Entries) > 0 {
		later = page.Entries[len(page.Entries)-1].ID
	}
	return earlier, later
}

func (r *reader) fetch(request api.PageRequest, show func(api.Page)) {
	opened := r.opened
	r.loading, request.Conversation = true, r.shown.ID
	r.actions.ReadHistory(request, func(page api.Page, err error) {
		if opened != r.opened {
			return
		}
		r.conversation.SetActivity("")
		if r.actions.Report(err); err == nil {
			show(page)
		} else {
			r.earlier, r.later = "", "" // or each repaint would try again
		}
		r.loading = false
		r.readOn()
	})
}

func (r *reader) readOn() {
	switch first, last := r.conversation.NearEdges(); {
	case r.loading:
	case first && r.earlier != "":
		r.fetch(api.PageRequest{At: r.earlier, Before: pageSize}, func(page api.Page) {
			r.earlier, _ = edges(page)
			r.conversation.Prepend(page.Entries)
		})
	case last && r.later != "":
		r.fetch(api.PageRequest{At: r.later, After: pageSize}, func(page api.Page) {
			_, r.later = edges(page)
			r.conversation.Append(page.Entries[min(1, len(page.Entries)):]) // the first is the one we have
		})
	}
}

func (r *reader) label() {
	running := r.shown.Session != "" && r.shown.OpenIn != 0
	if r.resume.Label = r.screen.Say("resume"); running {
		r.resume.Label = r.screen.Say("go_to_session")
	}
	r.resume.Disabled = elsewhere(r.shown) || r.resuming
	r.how.Disabled = r.resume.Disabled
	ui.ShowIf(!running, r.how)
	r.screen.Relayout()
}

func (r *reader) resumeUnder(runtime api.Runtime) {
	conversation := r.shown
	if conversation.DirMissing && conversation.Session == "" {
		r.askFolder(conversation, runtime)
		return
	}
	r.resuming = true
	r.label()
	r.actions.ResumeConversation(conversation, runtime, "", func(err error) {
		r.resuming = false
		r.label()
		r.actions.Report(err)
	})
}

func (r *reader) askFolder(conversation api.Conversation, runtime api.Runtime) {
	picker := ui.NewFolderPicker(r.screen)
	why := ui.Paragraph(text.Body.Of(r.screen.SayWith("folder_gone", api.Args{Path: ui.ShortPath(conversation.Dir)})))
	r.screen.Ask(ui.Question{
		Title: conversation.Title, Content: []fyne.CanvasObject{why, picker.Field, picker.View}, Field: picker.Field, Confirm: r.screen.Say("resume"),
		Do: func(done func(error)) {
			r.actions.ResumeConversation(conversation, runtime, ui.FullPath(picker.Field.Value()), done)
		},
	})
	picker.GoTo(ui.FullPath("~"))
}

func (r *reader) askExport() {
	request := api.ExportRequest{ConversationRef: api.ConversationRef{Conversation: r.shown.ID}}
	field := ui.NewEntry(r.screen, "")
	full := ui.Flow(0, text.Left, ui.NewCheck(r.screen.Words.Text("cli.export.flag.full"), &request.Full))
	r.screen.Ask(ui.Question{
		Title: r.screen.Say("export_title"), Content: []fyne.CanvasObject{field, full}, Field: field, Confirm: r.screen.Say("save"),
		Do: func(done func(error)) {
			path := ui.FullPath(field.Value())
			r.actions.Export(request, path, func(err error) {
				if err == nil && r.shown.ID == request.Conversation {
					r.exportedTo = path
				}
				done(err)
			})
		},
	})
	field.SetValue(ui.ShortPath(ui.FullPath("conversation-" + r.shown.ID[:min(len(r.shown.ID), 8)] + ".md")))
}
