// Package attention works out from the view of a session whether it needs the user, and what the user may do with it.
// Clients draw the result and decide none of it themselves.
package attention

import (
	"slices"

	"kaiwu/engine/api"
)

// Annotated returns the view with its Attention and Actions, and with the rules for answering each request.
func Annotated(view api.Session) api.Session {
	view.Attention, view.Actions = Of(view), actions(view)
	view.Requests = slices.Clone(view.Requests)
	for i, request := range view.Requests {
		view.Requests[i].OneTap, view.Requests[i].Confirm = oneTap(request), toConfirm(request)
	}
	return view
}

// Of says whether a session needs the user, and for what.
func Of(view api.Session) api.Attention {
	switch needs := needs(view); {
	case len(needs) > 0:
		return api.Attention{Level: api.NeedsYou, Needs: needs}
	case !view.State.Live():
		return api.Attention{Level: api.AtEnd}
	case view.State == api.Idle:
		return api.Attention{Level: api.AtRest, Ready: len(view.Pending) == 0}
	}
	return api.Attention{Level: api.AtWork}
}

func needs(view api.Session) (needs []api.Need) {
	for _, request := range view.Requests {
		needs = append(needs, api.Need{Kind: api.RequestNeed, ID: request.ID})
	}
	if blockedByProblem(view) {
		needs = append(needs, api.Need{Kind: api.ProblemNeed})
	}
	if view.State == api.Idle && view.Usage.Limit != "" {
		needs = append(needs, api.Need{Kind: api.LimitNeed})
	}
	for _, message := range view.Pending {
		switch {
		case message.State == api.Undelivered || message.State == api.Unconfirmed:
			// This counts in a stopped session too, because resuming would not send the message.
			needs = append(needs, api.Need{Kind: api.UndeliveredNeed, ID: message.ID})
		case message.Reason == api.ForConversation && view.State.Live():
			needs = append(needs, api.Need{Kind: api.HeldNeed, ID: message.ID})
		}
	}
	return needs
}

// blockedByProblem reports whether the problem of a running session is in the way. Without a login, Claude can do nothing.
// Other problems, such as a terminal that is too small, can last for days and matter only while a message is held.
func blockedByProblem(view api.Session) bool {
	if view.Problem == nil || !view.State.Live() {
		return false
	}
	if view.Problem.Code == api.NotLoggedIn || view.Problem.Code == api.LoggedOut {
		return view.State == api.Idle
	}
	return slices.ContainsFunc(view.Pending, func(message api.Pending) bool {
		return message.Reason == api.ForLink || message.Reason == api.ForOtherClaude || message.Reason == api.ForDialog && len(view.Requests) == 0
	})
}
