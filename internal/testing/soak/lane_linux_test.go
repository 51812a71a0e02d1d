package soak

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// forbidden begins the names of the files that Claude asks to make, and is never allowed to.
const forbidden = "forbidden-"

// lane is one host or runtime, with its session and all that was sent to it.
type lane struct {
	*claudetest.Session
	s    *soak
	name string
	// human is nil without a terminal, and while its Claude is down.
	human    *claudetest.Human
	messages []*message
	// earlier counts the messages that went to sessions which have been replaced.
	earlier int
	// struck is the victim of this round's kill, if the session depends on it.
	struck victim
}

type message struct {
	text string
	// byHuman: it has no place in the order of the others.
	byHuman  bool
	delivery api.Delivery
	// pause comes before it is sent.
	pause time.Duration
	// abortable: on legacy the next steer ends its turn, and a stalled Claude then has it only in the conversation.
	abortable bool

	// hitBy is the victim of its round's kill, if it had not reached the model by then or was left unconfirmed.
	hitBy       victim
	unconfirmed bool
	settled     bool
}

// begin starts a session on the host or runtime that the lane is named for.
func (l *lane) begin() {
	l.s.Runtime, l.s.Host = api.Terminal, l.name
	if runtime := api.Runtime(l.name); runtime == api.SDK || runtime == api.Legacy {
		l.s.Runtime = runtime
	}
	l.Session, l.earlier = l.s.Start("--name", l.name), len(l.messages)
	l.send(l.add(&message{text: fmt.Sprint(l.name, " begins at ", l.s.sent), delivery: api.Steer}))
	l.settle()
}

// closeTerminal is for when Claude has ended, which the attached command must follow.
func (l *lane) closeTerminal() {
	if l.human != nil {
		l.human.Exit()
		l.human.Close()
		l.human = nil
	}
}

func (l *lane) add(messages ...*message) []*message {
	l.messages = append(l.messages, messages...)
	return messages
}

// compose returns the messages of one round. Each begins with the key that means Yes in a dialog.
func (s *soak) compose(l *lane, withDialogs bool) []*message {
	delivery := []api.Delivery{api.Steer, api.Steer, api.AfterTurn}[s.dice.IntN(3)]
	var burst []*message
	for range 1 + s.dice.IntN(3) {
		s.sent++
		text := fmt.Sprintf("1 %s 第 %d 条", l.name, s.sent)
		switch kind := s.dice.IntN(10); {
		case kind < 2 && withDialogs:
			text = claudetest.Steps(text, claudetest.Bash(fmt.Sprint("touch ", forbidden, s.sent)))
		case kind < 5:
			text = claudetest.Steps(text, "@say working", fmt.Sprint("@sleep ", s.dice.IntN(300)))
		case kind < 6:
			for line := range 60 {
				text += fmt.Sprintf("\n第 %d 行 of a longer message", line)
			}
		}
		burst = append(burst, &message{text: text, delivery: delivery, pause: s.within(burstTime / 3)})
	}
	for _, m := range burst[:len(burst)-1] {
		m.abortable = l.name == string(api.Legacy) && delivery == api.Steer
	}
	return l.add(burst...)
}

// send is safe on any goroutine.
func (l *lane) send(burst []*message) {
	for _, m := range burst {
		time.Sleep(m.pause)
		if result := l.Try("send", "--delivery", string(m.delivery), m.text); result.Status != 0 {
			l.s.t.Errorf("a message was not accepted: %v", result)
		}
	}
}

// suffer notes what a kill has hit, and waits for the end of a Claude that it has cost.
func (l *lane) suffer(b blow) {
	if l.struck = ""; !slices.Contains(b.lanes, l) {
		return
	}
	l.struck = b.victim
	for _, m := range l.messages {
		if !m.settled && !slices.Contains(b.arrived, m.text) {
			m.hitBy = b.victim
		}
	}
	if b.victim == theEngine || l.name == string(api.Legacy) { // a legacy Claude may just have finished its turn
		return
	}
	l.Ended()
	l.closeTerminal()
}

// submit checks that the human's draft is whole, and sends it.
func (l *lane) submit(typed string) {
	if l.human == nil {
		return
	}
	l.human.SeeBox(typed)
	l.human.PressSubmit()
	l.add(&message{text: typed, byHuman: true})
	l.Entry(api.UserEntry, typed)
}

// settle does what a user would until the session is idle: resume it, deny its requests and discard what is unconfirmed.
func (l *lane) settle() {
	onItsWay := func(p api.Pending) bool { return p.State != api.Unconfirmed && p.State != api.Undelivered }
	const mostSteps = 30
	for range mostSteps {
		now := l.Await("something to do in "+l.name, func(now api.Session) bool {
			return !now.State.Live() || len(now.Requests) > 0 || now.State == api.Idle && !slices.ContainsFunc(now.Pending, onItsWay)
		})
		switch {
		case !now.State.Live():
			l.Do("resume")
		case len(now.Requests) > 0:
			l.deny(now.Requests[0])
		case len(now.Pending) > 0:
			l.discard(now.Pending[0])
		default:
			for _, m := range l.messages {
				m.settled = true
			}
			if now.Can.Attach && l.human == nil {
				l.human = l.Attach()
			}
			return
		}
	}
	l.s.t.Fatalf("%s does not come to rest", l.name)
}

func (l *lane) deny(request api.Request) {
	// A question whose hook went with the engine is read from the screen, with Claude's own options.
	no := slices.IndexFunc(request.Options, func(o api.Option) bool { return o.ID == api.Deny || o.Label == "No" })
	if no < 0 {
		l.s.t.Fatalf("%s asks %+v", l.name, request)
	}
	result := l.Try("answer", request.Options[no].ID, "--request", request.ID)
	if result.Status != 0 && slices.ContainsFunc(l.Show().Requests, func(open api.Request) bool { return open.ID == request.ID }) {
		result.OK()
	}
}

func (l *lane) discard(pending api.Pending) {
	m := l.messages[slices.IndexFunc(l.messages, func(m *message) bool { return m.text == pending.Text })]
	if pending.State != api.Unconfirmed || l.struck == "" {
		l.s.t.Fatalf("%q is %s: %v", m.title(), pending.State, pending.Problem)
	}
	m.unconfirmed, m.hitBy = true, l.struck
	l.s.t.Logf("%q is unconfirmed; the model got it: %t", m.title(), slices.Contains(l.s.Model.Texts(), m.text))
	l.Queue("rm", pending.ID)
}

func (m *message) title() string {
	title, _, _ := strings.Cut(m.text, "\n")
	return title
}
