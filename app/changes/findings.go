package changes

import (
	"slices"

	"kaiwu/engine/api"
)

// finding is one of a review run's, as the comment that it can become.
type finding struct {
	api.Comment
	run      api.AgentRef
	severity string
}

func (f finding) words() string { return f.Place() + " " + f.Text }

// findings returns those of the session's reviews that are not comments yet.
func (r *Review) findings() (open []finding) {
	for _, agent := range r.session.Agents {
		if agent.Run == nil {
			continue
		}
		for _, found := range agent.Run.Findings {
			f := finding{api.Comment{Path: found.File, Line: max(found.Line, 1), Text: found.Message}, api.AgentRef{Ref: r.ref(), Agent: agent.ID}, found.Severity}
			drafted := func(draft api.Comment) bool {
				return draft.Path == f.Path && draft.Line == f.Line && draft.Text == f.Text
			}
			if !r.actions.PassedOn(f.run, f.words()) && !slices.ContainsFunc(r.drafts, drafted) {
				open = append(open, f)
			}
		}
	}
	return open
}

// take makes comments of findings, in their order. One that fails stays listed.
func (r *Review) take(findings ...finding) {
	r.setAside(findings...)
	r.draft(findings)
}

func (r *Review) setAside(findings ...finding) {
	for _, found := range findings {
		r.actions.SetPassedOn(found.run, found.words(), true)
	}
	r.Panel.list()
}

func (r *Review) draft(findings []finding) {
	if len(findings) == 0 {
		r.Reread()
		return
	}
	found := findings[0]
	comment := api.NewComment{Ref: found.run.Ref, ChangedFile: api.ChangedFile{Path: found.Path}, Line: found.Line, Text: found.Text}
	r.actions.AddComment(comment, func(err error) {
		if r.actions.Report(err); err != nil {
			r.actions.SetPassedOn(found.run, found.words(), false)
			r.Panel.list()
		}
		r.draft(findings[1:])
	})
}
