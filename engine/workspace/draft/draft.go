// Package draft is the form in which a review comment is stored until it is sent. Clients see it as an api.Comment.
package draft

import "time"

// Comment is a review comment that has not been sent yet.
type Comment struct {
	ID      string    `json:"id"`
	Path    string    `json:"path"`
	Removed bool      `json:"removed"`
	Anchor  Anchor    `json:"anchor"`
	Text    string    `json:"text"`
	Created time.Time `json:"created"`
}

// Anchor is what finds a comment's lines again after the file has changed.
type Anchor struct {
	Line   int      `json:"line"`
	Lines  []string `json:"lines"`
	Before []string `json:"before"` // nearest first
	After  []string `json:"after"`
	// Needs is how many of Before and After must match to tell these lines from others that read the same.
	Needs int `json:"needs"`
}
