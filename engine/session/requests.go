package session

import (
	"cmp"
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/settings"
)

// Requests answers what Claude asks: for the user, or by the user's standing answers.
type Requests struct {
	*state
	runs *Runs
}

// Answer settles the request that the answer names.
func (r *Requests) Answer(ctx context.Context, answer api.Answer) error {
	named := func(request api.Request) bool { return request.ID == answer.Request }
	if run := r.runs.that(func(view *api.Session) bool { return slices.ContainsFunc(view.Requests, named) }); run != nil {
		if err := r.runs.checkMode(withMode(answer, run.View().Requests).Mode); err != nil {
			return err
		}
		return r.caughtUp(run.Requests.Answer(ctx, answer))
	}
	requests := r.View().Requests
	i := slices.IndexFunc(requests, named)
	if i < 0 {
		return api.RequestClosed.With(api.Args{ID: answer.Request})
	}
	if err := checkAnswer(requests[i], answer); err != nil {
		return err
	}
	process, err := r.process(ctx)
	if err != nil {
		return err
	}
	policy := ""
	switch {
	case answer.Is(api.AlwaysTrust):
		answer, policy = api.AnswerWith(answer.Request, api.Trust), settings.Trust
	case answer.Is(api.AlwaysReject):
		answer, policy = api.AnswerWith(answer.Request, api.Reject), settings.Reject
	}
	if err = process.Answer(ctx, withMode(answer, requests)); err == nil && policy != "" {
		err = settings.Set(r.services.SettingsFile, settings.KeyWorkspaceTrust, policy)
	}
	return r.caughtUp(err)
}

// withMode gives a plan's approval the mode that its request names, unless the user chose one.
func withMode(answer api.Answer, requests []api.Request) api.Answer {
	for _, request := range requests {
		if request.ID == answer.Request && answer.Is(api.Approve) {
			answer.Mode = cmp.Or(answer.Mode, request.Mode)
		}
	}
	return answer
}

func checkAnswer(request api.Request, answer api.Answer) error {
	if request.Kind == api.FormRequest && answer.Is(api.Decline) {
		return nil
	}
	questions, free := request.Questions, len(request.Questions) > 0
	if !free {
		questions = []api.Question{{Options: request.Options}}
	}
	if len(request.Options) == 0 && !free {
		return api.AnswerInTerminal.Err()
	}
	incomplete := api.AnswerIncomplete.With(api.Args{Count: len(questions)})
	if len(answer.Choices) != len(questions) {
		return incomplete
	}
	for i, choice := range answer.Choices {
		var ids []string
		for _, option := range questions[i].Options {
			ids = append(ids, option.ID)
		}
		for _, id := range choice.Options {
			if err := api.OneOf(api.UnknownOption, id, ids); err != nil {
				return err
			}
		}
		if err := questions[i].CheckWords(choice.Text); err != nil {
			return err
		}
		unanswered := slices.Contains(choice.Options, "") || len(choice.Options) == 0 && (!free || choice.Text == "" && !questions[i].Optional)
		if unanswered || (len(choice.Options) > 1 && !questions[i].Multiple) {
			return incomplete
		}
	}
	return api.Controls{Mode: answer.Mode}.Check()
}

// applyPolicies answers the new requests for which the user has given a standing answer.
func (r *Requests) applyPolicies(l *life) {
	checked := l.byPolicy
	l.byPolicy = map[string]bool{}
	for _, request := range l.status.Requests {
		if answering, seen := checked[request.ID]; seen {
			l.byPolicy[request.ID] = answering
			continue
		}
		option := r.standingAnswer(request)
		l.byPolicy[request.ID] = option != ""
		if option == "" {
			continue
		}
		go func() {
			<-l.started
			if err := l.process.Answer(l.ctx, api.AnswerWith(request.ID, option)); err != nil {
				l.post(func(*Session) { l.byPolicy[request.ID] = false }) // ask after all
			}
		}()
	}
}

func (r *Requests) standingAnswer(request api.Request) string {
	if request.Kind != api.TrustRequest && request.Kind != api.ResumeRequest {
		return ""
	}
	current, err := r.settings()
	if err != nil {
		return ""
	}
	// The policies' values are the ids of the options that they choose.
	policy := current.Claude.WorkspaceTrust
	if request.Kind == api.ResumeRequest {
		policy = current.Claude.ResumeLarge
	}
	if slices.ContainsFunc(request.Options, func(option api.Option) bool { return option.ID == policy }) {
		return policy
	}
	return ""
}
