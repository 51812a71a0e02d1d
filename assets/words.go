package assets

import (
	"slices"

	"kaiwu/engine/api"
)

// State names a session's state.
func (c *Catalog) State(state api.State) string { return c.Text("state." + string(state)) }

// Standing names a session's state. One that is idle only because it needs the user is not called idle.
func (c *Catalog) Standing(session api.Session) string {
	switch {
	case session.Attention.Has(api.LimitNeed):
		return c.Text("desktop.limit_state")
	case session.Attention.Level == api.NeedsYou && session.State == api.Idle:
		return c.State(api.Waiting)
	}
	return c.State(session.State)
}

// Pending says where a message stands, and why.
func (c *Catalog) Pending(message api.Pending) string {
	switch {
	case message.Problem != nil:
		return c.Error(message.Problem)
	case message.State == api.Held:
		return c.Text("held." + string(message.Reason))
	case message.Reason != "":
		return c.Format("message.slow", api.Args{Detail: c.Text("held." + string(message.Reason))})
	}
	return c.Text("message." + string(message.State))
}

// Session fills in the texts that the engine leaves to its clients.
func (c *Catalog) Session(session api.Session) api.Session {
	if session.Problem != nil {
		session.Error = c.Error(session.Problem)
	}
	session.Requests = slices.Clone(session.Requests)
	for i := range session.Requests {
		request := &session.Requests[i]
		if request.Title == "" {
			request.Title = c.Text("request.unreadable")
		}
		request.Options, request.Questions = c.labelled(request.Options), slices.Clone(request.Questions)
		for j, question := range request.Questions {
			request.Questions[j].Options = c.labelled(question.Options)
		}
	}
	return session
}

func (c *Catalog) labelled(options []api.Option) []api.Option {
	options = slices.Clone(options)
	for i, option := range options {
		if option.Label == "" {
			options[i].Label = c.Text("option." + option.ID)
		}
	}
	return options
}

// Heading names a request in one line.
func (c *Catalog) Heading(request api.Request) string {
	if request.Kind == api.FormRequest {
		return c.Format("request.form", api.Args{Name: request.Title})
	}
	return request.Title
}

// Question is a question's text, with a word on leaving it unanswered if that is possible.
func (c *Catalog) Question(question api.Question) string {
	switch {
	case question.Default != "":
		return question.Text + " " + c.Format("request.default", api.Args{Value: question.Default})
	case question.Optional:
		return question.Text + " " + c.Text("request.optional")
	}
	return question.Text
}

// Warning is what to read before allowing a request. It is empty for most.
func (c *Catalog) Warning(request api.Request) string {
	switch {
	case request.Reason != "":
		return c.Format("request.reason", api.Args{Detail: request.Reason})
	case request.Careful:
		return c.Text("request.careful")
	}
	return ""
}

// Entry fills in the text of a notice.
func (c *Catalog) Entry(entry api.Entry) api.Entry {
	if entry.Notice.Code != "" {
		entry.Text = c.Error(&entry.Notice)
	}
	return entry
}

// Route is the heading of a routed message's card.
func (c *Catalog) Route(route api.Route) string {
	if route.To == api.Broadcast {
		return c.Format("route.to_broadcast", api.Args{Name: route.Name})
	}
	return c.Format("route.to", api.Args{Name: route.Name})
}

// Recipient names somebody that a message can be sent to.
func (c *Catalog) Recipient(recipient api.Recipient) string {
	if recipient.Kind == api.Lead || recipient.Kind == api.Broadcast {
		return c.Text("recipient." + recipient.Kind)
	}
	return recipient.Name
}

// Command fills in the description of one of Claude's own commands.
func (c *Catalog) Command(command api.Command) api.Command {
	if command.BuiltIn {
		command.Description = c.Text("command." + command.Name)
	}
	return command
}
