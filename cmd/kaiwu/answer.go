package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

// Among the answers to several questions, ownWords stands for the next --text, and noAnswer for an optional one that is left out.
const ownWords, noAnswer = "text", "skip"

func (c *cli) answerCommand() *cobra.Command {
	var answer api.Answer
	var texts []string
	cmd := c.command("answer ID [OPTION...]", func(args []string) error {
		session, err := call(c, api.Show, ref(args[0]))
		if err == nil && answer.Request == "" && session.State == api.Starting { // Claude may be about to ask
			session, err = c.watchUntil(c.ctx, ref(session.ID), func(s api.Session) bool { return s.State != api.Starting })
		}
		if err != nil {
			return err
		}
		session = c.printable(session)
		if answer, err = c.completeAnswer(session, answer, args[1:], texts); err != nil {
			return err
		}
		err = do(c, api.Reply, api.AnswerRequest{Ref: ref(session.ID), Answer: answer})
		others := slices.DeleteFunc(session.Requests, func(r api.Request) bool { return r.ID == answer.Request })
		if api.RequestClosed.Is(err) && len(others) > 0 {
			return c.failure("answer.another_open", api.Args{Detail: c.words.Error(err), Name: session.ID})
		}
		return err
	})
	valueFlag(cmd, &answer.Request, "request", "REQUEST")
	valueFlag(cmd, &answer.Mode, "mode", "MODE", api.Modes...)
	cmd.Flags().StringArrayVar(&texts, "text", nil, "TEXT")
	return cmd
}

// completeAnswer asks for whatever the command line left out. An answer that does not
// name its request is never sent unseen: another request may have opened meanwhile.
func (c *cli) completeAnswer(session api.Session, answer api.Answer, options, texts []string) (api.Answer, error) {
	given := len(options)+len(texts) > 0
	named := answer.Request != ""
	open := slices.IndexFunc(session.Requests, func(r api.Request) bool { return !named || r.ID == answer.Request })
	var request api.Request
	if open >= 0 {
		request = session.Requests[open]
		answer.Request = request.ID
	}
	var err error
	if given {
		if answer.Choices, err = c.parseChoices(len(request.Questions), options, texts); err != nil && open >= 0 {
			return answer, err
		}
	}
	switch {
	case named && (given || open < 0): // the engine says why a request is not open
		return answer, nil
	case !c.canAsk && open >= 0:
		return answer, c.misuse("answer.cannot_ask", api.Args{Detail: c.requestText(request) + "\n" + c.howToAnswer(session, request)})
	case !c.canAsk:
		return answer, c.misuse("answer.nothing_open", api.Args{Name: session.Name})
	case open < 0:
		return answer, c.failure("answer.nothing_open", api.Args{Name: session.Name})
	}
	c.tell(c.requestText(request))
	switch {
	case len(request.Options) == 0:
		return answer, exit{statusFailed, c.howToAnswer(session, request)}
	case given:
		return answer, c.confirm(c.format("answer.confirm", api.Args{Value: strings.Join(slices.Concat(options, texts), " ")}))
	}
	answer.Choices, err = c.askChoices(request)
	return answer, err
}

// parseChoices reads one argument for each of several questions, or all arguments as the one answer.
func (c *cli) parseChoices(questions int, options, texts []string) ([]api.Choice, error) {
	if questions <= 1 || (len(options) == 1 && strings.EqualFold(options[0], api.Decline)) {
		options = []string{strings.Join(options, ",")}
	} else if len(options) != questions {
		return nil, c.misuse("answer.one_per_question", api.Args{Count: questions})
	}
	choices := make([]api.Choice, len(options))
	for i, option := range options {
		ids := splitOptions(option)
		wantsText := slices.Contains(ids, ownWords)
		if wantsText && len(texts) == 0 {
			return nil, c.misuse("answer.text_mismatch", api.Args{})
		}
		if len(texts) > 0 && (wantsText || questions <= 1) {
			choices[i].Text, texts = texts[0], texts[1:]
			if err := api.CheckText(choices[i].Text); err != nil && choices[i].Text != "" {
				return nil, err
			}
		}
		choices[i].Options = slices.DeleteFunc(ids, func(id string) bool { return id == ownWords || id == noAnswer })
	}
	if len(texts) > 0 {
		return nil, c.misuse("answer.text_mismatch", api.Args{})
	}
	return choices, nil
}

func splitOptions(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" ,，、", r) })
}

func (c *cli) askChoices(request api.Request) ([]api.Choice, error) {
	if len(request.Questions) == 0 {
		choice, err := c.askOption(request.Options)
		return []api.Choice{choice}, err
	}
	var choices []api.Choice
	for _, question := range request.Questions {
		reply, err := c.ask(c.format("answer.ask_question", api.Args{Value: c.words.Question(question)}))
		ids := splitOptions(reply)
		numbers := strings.Trim(strings.Join(ids, ""), "0123456789") == ""
		switch {
		case err != nil:
			return nil, err
		case reply == "" && !question.Optional:
			return nil, c.cancelled()
		case request.Kind == api.FormRequest && strings.EqualFold(reply, api.Decline):
			return []api.Choice{{Options: ids}}, nil
		case question.Takes == api.NoWords, numbers && len(question.Options) > 0:
			choices = append(choices, api.Choice{Options: ids})
		default:
			choices = append(choices, api.Choice{Text: reply})
		}
	}
	return choices, nil
}

func (c *cli) askOption(options []api.Option) (api.Choice, error) {
	var ids []string
	for _, option := range options {
		ids = append(ids, option.ID)
	}
	reply, err := c.ask(c.format("answer.ask_option", api.Args{Choices: strings.Join(ids, ", ")}))
	choice := api.Choice{Options: splitOptions(reply)}
	switch {
	case err != nil:
	case reply == "":
		err = c.cancelled()
	case strings.EqualFold(reply, api.Deny):
		choice.Text, err = c.ask(c.text("answer.ask_reason"))
	case strings.EqualFold(reply, api.Revise):
		choice.Text, err = c.ask(c.text("answer.ask_changes"))
	}
	return choice, err
}
