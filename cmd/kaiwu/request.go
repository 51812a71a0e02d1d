package main

import (
	"strings"

	"kaiwu/engine/api"
)

// requestText shows all of a printable request, so that nothing is approved unread.
func (c *cli) requestText(request api.Request) string {
	title := c.words.Heading(request)
	if request.Kind == api.QuestionRequest {
		title = ""
	}
	lines := []string{strings.TrimSpace(c.format("answer.request", api.Args{Name: request.ID, Value: title}))}
	add := func(text string) { lines = append(lines, indent(text)) }
	if request.Agent != "" {
		add(c.format("answer.agent", api.Args{Name: request.Agent}))
	}
	if request.Detail != "" {
		add(request.Detail + "\n")
		lines = append(lines, "")
	}
	if warning := c.words.Warning(request); warning != "" {
		add(warning)
	}
	if request.Mode != "" {
		add(c.words.Format("request.then_mode", api.Args{Value: string(request.Mode)}))
	}
	for _, question := range request.Questions {
		if question.Text = c.words.Question(question); question.Multiple {
			question.Text += " " + c.text("answer.multiple")
		}
		if add(question.Text); len(question.Options) > 0 {
			add(indent(optionTable(question.Options)))
		}
	}
	if request.Kind != api.QuestionRequest && len(request.Options) > 0 {
		add(optionTable(request.Options))
	}
	return strings.Join(lines, "\n")
}

func optionTable(options []api.Option) string {
	var rows [][]string
	for _, option := range options {
		rows = append(rows, []string{option.ID, option.Label, option.Detail})
	}
	return table(rows)
}

func (c *cli) howToAnswer(session api.Session, request api.Request) string {
	if len(request.Options) == 0 {
		return c.format("advice.answer_in_terminal", api.Args{Name: session.ID})
	}
	placeholders := strings.TrimSpace(strings.Repeat("OPTION ", max(1, len(request.Questions))))
	args := api.Args{Name: session.ID, Choices: placeholders, Value: request.ID}
	if request.Kind == api.FormRequest && len(request.Questions) > 0 {
		return c.format("advice.answer", args) + "\n" + c.words.Format("request.form_advice", args)
	}
	return c.format("advice.answer", args)
}
