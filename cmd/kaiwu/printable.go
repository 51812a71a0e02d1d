package main

import (
	"kaiwu/engine/api"
	"kaiwu/engine/client"
)

// printable puts a session into the user's language and takes the control sequences out of its texts.
func (c *cli) printable(s api.Session) api.Session {
	s = c.words.Session(client.Complete(s))
	s.Error, s.LastScreen, s.SavedDraft = plain(s.Error), plain(s.LastScreen), plain(s.SavedDraft)
	s.Usage.Limit = plain(s.Usage.Limit)
	s.Pending = mapped(s.Pending, func(message api.Pending) api.Pending {
		message.Text = plain(message.Text)
		return message
	})
	s.Requests = mapped(s.Requests, printableRequest)
	s.Agents = mapped(s.Agents, printableAgent)
	s.Actions = append([]api.SessionAction{}, s.Actions...)
	s.Recipients = append([]api.Recipient{}, s.Recipients...)
	return s
}

func printableRequest(request api.Request) api.Request {
	option := func(option api.Option) api.Option {
		option.Label, option.Detail = literal(option.Label), literal(option.Detail)
		return option
	}
	request.Title, request.Detail, request.Agent = literal(request.Title), literal(request.Detail), plain(request.Agent)
	request.Reason, request.Options = literal(request.Reason), mapped(request.Options, option)
	request.Questions = mapped(request.Questions, func(question api.Question) api.Question {
		question.Text, question.Default, question.Options = literal(question.Text), literal(question.Default), mapped(question.Options, option)
		return question
	})
	return request
}

func printableAgent(agent api.Agent) api.Agent {
	agent.Name, agent.Task, agent.Activity = plain(agent.Name), plain(agent.Task), plain(agent.Activity)
	if agent.Run != nil {
		agent.Run = new(*agent.Run)
		agent.Run.Result = plain(agent.Run.Result)
	}
	return agent
}

// mapped never returns nil, which JSON would show as null.
func mapped[T any](items []T, change func(T) T) []T {
	changed := make([]T, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
