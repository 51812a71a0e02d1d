package store

import (
	"time"

	"kaiwu/engine/api"
)

// Message is a message in a session's outbox.
type Message struct {
	ID       string `json:"id"`
	Position int    `json:"position"`
	To       string `json:"to"`
	// Agent is the id of the teammate that To names.
	Agent    string       `json:"agent,omitempty"`
	Text     string       `json:"text"`
	Extras   *api.Extras  `json:"extras,omitempty"`
	Literal  bool         `json:"literal,omitempty"`
	Delivery api.Delivery `json:"delivery"`
	Mode     api.Mode     `json:"mode,omitempty"`

	State   api.MessageState `json:"state"`
	Problem *api.Problem     `json:"problem,omitempty"`
	// Stale means that the conversation it was written for is no longer the present one.
	Stale bool `json:"stale,omitempty"`
	// Began is the time of the latest attempt to deliver it.
	Began time.Time `json:"began,omitzero"`
	// Recalled means that Kaiwu is taking it back out of Claude's queue.
	Recalled bool `json:"recalled,omitempty"`
	// RecordsFrom is what version 0.1.0 stored in place of claims: an earlier record of the same words was another message's.
	RecordsFrom time.Time `json:"twin_delivered,omitzero"`
}

// Claim says that one of Claude's records is about one message, and so about no other.
type Claim struct {
	Record  string `json:"record"`
	Message string `json:"message"`
}
