package cards

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// A card's detail may be detailHeight high, which leaves its buttons in view in the smallest window,
// or as high as the window without aroundDetail. More scrolls.
const detailHeight, aroundDetail float32 = 170, 400

var requestIcons = map[api.RequestKind]icons.Icon{
	api.PermissionRequest: icons.Shield,
	api.TrustRequest:      icons.Folder,
	api.PlanRequest:       icons.Plan,
}

// requestCard answers one request and never another.
type requestCard struct {
	*fyne.Container
	dock    *Dock
	session string
	request api.Request
	pager   *ui.Button
	answers *fyne.Container // the part that changes as the user answers
	mode    api.Mode
	sending bool
}

func newRequestCard(d *Dock, request api.Request) *requestCard {
	c := &requestCard{dock: d, session: d.session.ID, request: request, answers: ui.Column(theme.Gap), mode: cmp.Or(request.Mode, api.ModeDefault)}
	c.pager = ui.NewButton(ui.Quiet, "", nil).With(icons.Right).Compact()

	title := []text.Span{text.Strong.Of(d.screen.Words.Heading(request))}
	if named := []api.RequestKind{api.PermissionRequest, api.TrustRequest, api.PlanRequest, api.QuestionRequest}; slices.Contains(named, request.Kind) {
		title[0].Text = d.screen.SayWith("asks_"+string(request.Kind), api.Args{Name: request.Title})
	}
	if request.Agent != "" {
		title = append(title, text.Quiet.Of("  "+d.screen.SayWith("asked_by", api.Args{Name: request.Agent})))
	}
	if len(request.Options) == 0 {
		if title[0].Text != "" {
			title = append(title, text.Quiet.Of("  "))
		}
		title = append(title, text.Quiet.Of(d.screen.Say("answer_in_terminal")))
	}
	heading := ui.WithIcon(cmp.Or(requestIcons[request.Kind], icons.Question), theme.Warning, text.Strong.LineHeight(), ui.Paragraph(title...))
	c.Container = ui.Panel(asking, theme.Pad, theme.Pad, ui.Column(theme.Pad, ui.Row(heading, heading, c.pager), c.detail(), c.reason(), c.answers))

	switch {
	case len(request.Options) == 0:
		c.answers.Add(d.terminalButton())
	case len(request.Questions) > 0:
		c.answers.Objects = newQuestionnaire(c).page(0)
	case request.Kind == api.DialogRequest:
		c.answers.Objects = c.dialogOptions()
	default:
		c.answers.Objects = c.fixedOptions()
	}
	return c
}

func (c *requestCard) detail() fyne.CanvasObject {
	detail := c.request.Detail
	if detail == "" || c.request.Kind == api.QuestionRequest {
		return ui.Column(0)
	}
	return c.dock.screen.Reading(detailHeight, aroundDetail, func(sheet *text.Sheet, width float32) float32 {
		switch c.request.Kind {
		case api.PlanRequest:
			return markdown.Document{Source: detail}.Set(sheet, 0, 0, width-theme.Pad)
		case api.PermissionRequest:
			return permissionDetail(c.request).Set(sheet, 0, 0, width)
		}
		if len(c.request.Options) == 0 { // part of a screen, in its columns
			return verbatim(detail)(sheet, width)
		}
		return sheet.Paragraph(0, 0, width-theme.Pad, text.Left, statusStyle.Of(detail))
	})
}

func (c *requestCard) reason() fyne.CanvasObject {
	words, _ := text.Head(c.dock.screen.Words.Warning(c.request), 4, 600)
	reason := ui.WithIcon(icons.Alert, theme.Warning, statusStyle.LineHeight(), ui.Paragraph(statusStyle.Of(words)))
	ui.ShowIf(words != "", reason)
	return reason
}

func permissionDetail(request api.Request) markdown.CodeBlock {
	switch {
	case request.Tool == api.ShellTool:
		return markdown.CodeBlock{Code: request.Detail}
	case strings.HasPrefix(request.Detail, "{"):
		return markdown.Fields(request.Detail)
	}
	return markdown.Diff(request.Detail)
}

// turnTo changes the lower part of the card.
func (c *requestCard) turnTo(answers []fyne.CanvasObject) {
	_, byKeyboard := c.dock.screen.Canvas.Focused().(*ui.Button)
	c.answers.Objects = answers
	c.dock.Unsettle()
	if c.dock.screen.Relayout(); byKeyboard {
		c.dock.Focus()
	}
}

func (c *requestCard) fixedOptions() []fyne.CanvasObject {
	screen := c.dock.screen
	var notes, buttons []fyne.CanvasObject
	for i, option := range c.request.Options {
		emphasis, label, act := ui.Plain, option.Label, func() { c.choose(option.ID, "") }
		switch {
		case slices.Contains(c.request.Confirm, option.ID):
			label, act = label+"…", func() { c.confirm(option, c.fixedOptions) }
		case i == 0:
			emphasis = ui.Primary
		case option.ID == api.AlwaysTrust, option.ID == api.AlwaysReject:
			emphasis = ui.Quiet
		}
		if option.ID == api.Revise {
			act = func() { c.explain(option, "changes_hint", true) }
		}
		buttons = append(buttons, c.dock.button(emphasis, label, act))
		if option.ID == api.Deny {
			buttons = append(buttons, c.dock.button(ui.Quiet, screen.Say("deny_with_reason"), func() { c.explain(option, "reason_hint", false) }))
		}
		if option.Detail != "" {
			covers := screen.SayWith("option_means", api.Args{Name: option.Label})
			notes = append(notes, ui.Paragraph(text.Caption.Of(covers+" "), text.Style{Size: theme.Small, Mono: true}.Of(option.Detail)))
		}
	}
	if c.request.Kind == api.PlanRequest {
		buttons = append(buttons, c.nextMode())
	}
	return append(notes, ui.Flow(theme.Gap, text.Left, buttons...))
}

func (c *requestCard) nextMode() *ui.Button {
	screen := c.dock.screen
	label := func() string { return screen.SayWith("mode_after_plan", api.Args{Name: screen.Mode(c.mode)}) }
	var button *ui.Button
	button = ui.NewMenuButton(screen, label(), func() []*fyne.MenuItem {
		return ui.Choices(api.PlanModes, c.mode, screen.Mode, func(mode api.Mode) {
			c.mode = mode
			button.Label = label()
			screen.Relayout()
		})
	})
	button.Small = false
	return button
}

// confirm asks once more. Back comes first, so that neither a second click nor a second Enter allows anything.
func (c *requestCard) confirm(option api.Option, before func() []fyne.CanvasObject) {
	screen := c.dock.screen
	back := c.dock.button(ui.Plain, screen.Say("back"), func() { c.turnTo(before()) })
	allow := c.dock.button(ui.Destructive, option.Label, func() { c.choose(option.ID, "") })
	question := ui.Paragraph(text.Strong.Of(screen.Say("confirm_allow")))
	c.turnTo([]fyne.CanvasObject{ui.Row(question, back, question, allow)})
}

// explain asks for the words that go with an option.
func (c *requestCard) explain(option api.Option, hint string, required bool) {
	screen := c.dock.screen
	words := ui.NewGrowingEntry(screen, screen.Say(hint), 1, 4)
	words.OnEnter = func() {
		if reason := strings.TrimSpace(words.Value()); reason != "" || !required {
			c.choose(option.ID, reason)
		}
	}
	back := ui.NewButton(ui.Quiet, screen.Say("back"), func() { c.turnTo(c.fixedOptions()) })
	c.turnTo([]fyne.CanvasObject{words, ui.Flow(theme.Gap, text.Left, c.dock.button(ui.Primary, option.Label, words.OnEnter), back)})
	screen.Canvas.Focus(words)
}

func (c *requestCard) dialogOptions() []fyne.CanvasObject {
	rows := ui.Column(theme.Tight)
	for _, option := range c.request.Options {
		act := func() { c.choose(option.ID, "") }
		if slices.Contains(c.request.Confirm, option.ID) {
			act = func() { c.confirm(option, c.dialogOptions) }
		}
		rows.Add(newOptionRow(option, icons.Right, c.dock.settled(act)))
	}
	return []fyne.CanvasObject{rows}
}

func (c *requestCard) choose(option, words string) {
	answer := api.Answer{Choices: []api.Choice{{Options: []string{option}, Text: words}}}
	if option == api.Approve {
		answer.Mode = c.mode
	}
	c.send(answer)
}

func (c *requestCard) send(answer api.Answer) {
	if c.sending {
		return
	}
	c.sending, answer.Request = true, c.request.ID
	c.dock.actions.Answer(api.AnswerRequest{Ref: api.Ref{Session: c.session}, Answer: answer}, func(err error) {
		c.sending = false
		c.dock.actions.Report(err)
	})
}
