package session

import (
	"cmp"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// afterPlan knows the mode that an approved plan returns to: the last one that the session worked in, or a stricter one taken since.
// Claude's own memory of it would not do. In its terminal the way to plan mode leads through acceptEdits.
type afterPlan struct{ mode api.Mode }

// offer notes the session's mode, and returns the status with that mode on each plan that awaits approval.
// own is the session's own mode while another is lent to a message, and otherwise empty.
func (a *afterPlan) offer(status driver.Status, own api.Mode) driver.Status {
	now := cmp.Or(own, status.Controls.Mode)
	if status.Ready && now != "" && now != api.ModePlan && (a.mode == "" || status.Busy || a.mode.LooserThan(now)) {
		a.mode = now
	}
	status.Requests = slices.Clone(status.Requests)
	for i, request := range status.Requests {
		if request.Kind == api.PlanRequest {
			status.Requests[i].Mode = cmp.Or(a.mode, api.ModeDefault)
		}
	}
	return status
}
