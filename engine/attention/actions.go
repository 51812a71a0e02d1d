package attention

import (
	"slices"

	"kaiwu/engine/api"
)

func actions(view api.Session) []api.SessionAction {
	if !view.State.Live() {
		return []api.SessionAction{api.ResumeAction}
	}
	var actions []api.SessionAction
	if view.Can.Attach {
		actions = append(actions, api.OpenTerminalAction)
	}
	if view.State == api.Busy || slices.ContainsFunc(view.Requests, duringTurn) {
		actions = append(actions, api.InterruptAction)
	}
	return append(actions, api.StartRunAction, api.StopAction)
}

// duringTurn is false for the questions that come before Claude has started, when there is no turn to interrupt.
func duringTurn(request api.Request) bool {
	return request.Kind != api.TrustRequest && request.Kind != api.ResumeRequest
}

// oneTap returns the options that may be offered away from the request's card.
// A request that comes with a warning of Claude's can only be denied there.
func oneTap(request api.Request) (ids []string) {
	if request.Kind != api.PermissionRequest {
		return nil
	}
	harmless := !request.Careful && request.Reason == "" && request.Detail != ""
	for _, option := range request.Options {
		if option.ID == api.Deny || option.ID == api.Allow && harmless {
			ids = append(ids, option.ID)
		}
	}
	return ids
}

// toConfirm returns all options of a careful request but the last, which is the one that refuses.
func toConfirm(request api.Request) (ids []string) {
	for i, option := range request.Options {
		if request.Careful && i < len(request.Options)-1 {
			ids = append(ids, option.ID)
		}
	}
	return ids
}
