package api

import (
	"crypto/rand"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// MaxMessageBytes is the largest message that is accepted.
const MaxMessageBytes = 1 << 20

// Pending is an accepted message that has not been delivered yet.
type Pending struct {
	ID       string       `json:"id"`
	To       string       `json:"to"`
	Text     string       `json:"text"`
	State    MessageState `json:"state"`
	Reason   Reason       `json:"reason"`
	Delivery Delivery     `json:"delivery"`
	Mode     Mode         `json:"mode,omitempty"`
	Extras   *Extras      `json:"extras,omitempty"`
	// Problem says why a message failed or is unconfirmed.
	Problem *Problem `json:"problem,omitempty"`
	// Actions are those that would change something now.
	Actions []QueueAction `json:"actions"`
	// Since is when the state or reason last changed.
	Since time.Time `json:"since"`
}

// FindPending takes a message's id, or a unique prefix of one.
func (s *Session) FindPending(id string) (Pending, error) {
	var matches []Pending
	for _, pending := range s.Pending {
		if pending.ID == id {
			return pending, nil
		}
		if id != "" && strings.HasPrefix(pending.ID, id) {
			matches = append(matches, pending)
		}
	}
	if len(matches) != 1 {
		return Pending{}, UnknownMessage.With(Args{Value: id})
	}
	return matches[0], nil
}

// MessageState is how far a pending message has come.
type MessageState string

// The states of a pending message. A delivered message leaves the list.
const (
	Held        MessageState = "held"
	Typed       MessageState = "typed"
	Queued      MessageState = "queued" // in Claude's own queue
	Unconfirmed MessageState = "unconfirmed"
	Undelivered MessageState = "failed"
)

// Reason is why a message is held, or why one that was typed is slow to run.
type Reason string

// The reasons for holding a message.
const (
	ForDraft        Reason = "draft"
	ForDialog       Reason = "dialog" // or any screen that is not the lead's input box
	ForBusy         Reason = "busy"   // also: an earlier message goes first
	ForMode         Reason = "mode"
	ForStarting     Reason = "starting"
	ForStopped      Reason = "stopped"
	ForLink         Reason = "link"         // Claude runs, but Kaiwu cannot reach its terminal
	ForHooks        Reason = "hooks"        // Claude has the message, and is running its prompt hooks
	ForOtherClaude  Reason = "other_claude" // its conversation is open in another Claude too
	ForConversation Reason = "conversation" // it was written for an earlier conversation
)

// Delivery is how a message is sent while Claude is busy.
type Delivery string

// The kinds of delivery.
const (
	Steer        Delivery = "steer"
	Interrupting Delivery = "interrupt"
	AfterTurn    Delivery = "queue"
)

// Deliveries lists the kinds of delivery.
var Deliveries = []Delivery{Steer, Interrupting, AfterTurn}

// These QueueActions move a held message past the next one, within its own session or run.
const (
	MoveUp   QueueAction = "up"
	MoveDown QueueAction = "down"
)

// NewMessageID returns an id for a message. Clients choose it, so that a repeated request is harmless.
func NewMessageID() string { return "m" + strings.ToLower(rand.Text()[:9]) }

// CheckText refuses text that cannot be a message. Clients call it too, because
// encoding a request would silently replace invalid UTF-8.
func CheckText(text string) error {
	visible := func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }
	switch {
	case len(text) > MaxMessageBytes:
		return MessageTooLarge.With(Args{Limit: MaxMessageBytes >> 20})
	case !utf8.ValidString(text):
		return MessageNotUTF8.Err()
	case !strings.ContainsFunc(text, visible):
		return MessageEmpty.Err()
	}
	return nil
}
