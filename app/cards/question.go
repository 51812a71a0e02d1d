package cards

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// questionnaire asks Claude's questions one at a time, and answers them together.
type questionnaire struct {
	card    *requestCard
	choices []api.Choice
}

func newQuestionnaire(card *requestCard) *questionnaire {
	return &questionnaire{card: card, choices: make([]api.Choice, len(card.request.Questions))}
}

func (q *questionnaire) page(number int) []fyne.CanvasObject {
	dock, screen := q.card.dock, q.card.dock.screen
	question, choice := q.card.request.Questions[number], &q.choices[number]
	hint := "own_answer_hint"
	if len(question.Options) == 0 {
		hint = "field_hint"
	}
	free := ui.NewGrowingEntry(screen, screen.Say(hint), 1, 3)
	ui.ShowIf(question.Takes != api.NoWords, free)
	free.SetValue(choice.Text)
	rows := ui.Column(theme.Tight)
	buttons, onward := q.buttons(number)

	showChoice := func() {
		onward.Disabled = choice.Empty() && !question.Optional
		onward.Refresh()
		for i, option := range question.Options {
			rows.Objects[i].(*optionRow).mark(question.Multiple, slices.Contains(choice.Options, option.ID))
		}
	}
	for _, option := range question.Options {
		rows.Add(newOptionRow(option, "", dock.settled(func() {
			switch at := slices.Index(choice.Options, option.ID); {
			case !question.Multiple && (at < 0 || !question.Optional):
				free.SetValue("")
				choice.Options = []string{option.ID}
			case at < 0:
				choice.Options = append(choice.Options, option.ID)
			default:
				choice.Options = slices.Delete(choice.Options, at, at+1)
			}
			showChoice()
		})))
	}
	free.OnEnter = func() { onward.Tapped(nil) }
	free.OnEdited = func() {
		if choice.Text = strings.TrimSpace(free.Value()); choice.Text != "" && !question.Multiple {
			choice.Options = nil
		}
		showChoice()
	}
	showChoice()
	return []fyne.CanvasObject{ui.Paragraph(text.Body.Of(screen.Words.Question(question))), rows, free, buttons}
}

func (q *questionnaire) buttons(number int) (row fyne.CanvasObject, onward *ui.Button) {
	dock, screen := q.card.dock, q.card.dock.screen
	label, goOn := "submit", func() { q.card.send(api.Answer{Choices: q.answers()}) }
	if number+1 < len(q.choices) {
		label, goOn = "next", func() { q.card.turnTo(q.page(number + 1)) }
	}
	onward = dock.button(ui.Primary, screen.Say(label), func() {
		if err := q.card.request.Questions[number].CheckWords(q.choices[number].Text); err != nil {
			dock.actions.Report(err)
			return
		}
		goOn()
	})
	decline := dock.button(ui.Quiet, screen.Words.Text("option."+api.Decline), func() { q.card.choose(api.Decline, "") })
	ui.ShowIf(q.card.request.Kind == api.FormRequest, decline)
	back := ui.NewButton(ui.Quiet, screen.Say("back"), func() { q.card.turnTo(q.page(number - 1)) })
	ui.ShowIf(number > 0, back)
	progress := ui.Line(text.Caption.Of(screen.SayWith("question_of", api.Args{Value: strconv.Itoa(number + 1), Count: len(q.choices)})))
	ui.ShowIf(len(q.choices) > 1, progress)
	return ui.Row(progress, onward, back, progress, decline), onward
}

// answers returns a copy, because the user can go on clicking while it is sent.
func (q *questionnaire) answers() []api.Choice {
	answers := slices.Clone(q.choices)
	for i := range answers {
		answers[i].Options = slices.Sorted(slices.Values(answers[i].Options))
	}
	return answers
}

// optionRow is one of Claude's own options, which can be a whole sentence.
type optionRow struct {
	ui.Pressable
	detail string
	icon   icons.Icon
	chosen bool
}

func newOptionRow(option api.Option, icon icons.Icon, tapped func()) *optionRow {
	r := &optionRow{detail: option.Detail, icon: icon}
	r.Label, r.OnTapped = option.Label, tapped
	r.Extend(r, r.draw)
	return r
}

func (r *optionRow) mark(multiple, chosen bool) {
	off, on := icons.Radio, icons.RadioOn
	if multiple {
		off, on = icons.Box, icons.BoxOn
	}
	if r.icon, r.chosen = off, chosen; chosen {
		r.icon = on
	}
	r.Refresh()
}

func (r *optionRow) draw(sheet *text.Sheet, size fyne.Size) {
	const padX, padY float32 = 10, 6
	ink, frame := theme.Faint, r.Frame(size, theme.Raised, theme.Hover, theme.Border)
	if r.chosen {
		ink, frame = theme.Accent, r.Frame(size, theme.AccentWash, theme.AccentWash, theme.Accent)
	}
	sheet.Box(frame)
	sheet.Icon(text.Rect{X: padX, Y: padY, W: theme.IconSize, H: statusStyle.LineHeight()}, r.icon, ink)
	words := []text.Span{statusStyle.Of(r.Label), text.Quiet.Of("   " + r.detail)}
	sheet.Height = sheet.Paragraph(padX+ui.IconIndent, padY, size.Width-2*padX-ui.IconIndent, text.Left, words...) + padY
}
