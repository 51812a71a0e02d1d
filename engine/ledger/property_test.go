package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/engine/store"
)

// texts are equal to each other, nearly so, or like Claude's own markup.
var texts = []string{
	"go on", "go on", "go on\n", "go  on", "go on!", "继续", "继续。", "a+b", "a-b",
	"<command-name>/foo</command-name>", "<task-notification>go on", "[Request interrupted by user]",
}

var modes = []api.Mode{api.ModeDefault, api.ModePlan, api.ModeAcceptEdits}

// disk is what a crash leaves of a ledger.
type disk struct {
	messages          map[string]store.Message
	claims            []store.Claim
	ownMode, lentMode api.Mode
}

// trial plays a session around a ledger, and checks the promises at every step.
type trial struct {
	t      *rapid.T
	now    time.Time
	claude claude
	disk   disk
	ledger Ledger
	// step has begun and not ended.
	step Step

	accepted []store.Message
	// doubtful are the messages that Claude had when it died, or while it lost a record.
	doubtful map[string]bool
}

func (r *trial) hear(news ...evidence.Evidence) {
	for _, one := range news {
		r.ledger.Hear(one, r.now)
	}
}

func (r *trial) tick() { r.now = r.now.Add(2 * time.Millisecond) }

// settle is what a session does after every change.
func (r *trial) settle() {
	r.tick()
	seen := Claude{Running: true, Status: r.claude.status(), CanTry: func(StepKind) bool { return r.step.Kind == Nothing }}
	r.ledger.Review(seen, r.now)
	if step := r.ledger.Plan(seen); step.Kind != Nothing {
		r.step = r.ledger.Begin(step, seen.Status, r.now)
	}
	update := r.ledger.Unsaved()
	for _, m := range update.Messages {
		r.disk.messages[m.ID] = m
	}
	for _, id := range update.Finished {
		delete(r.disk.messages, id)
	}
	r.disk.claims = append(r.disk.claims, update.Claims...)
	r.disk.ownMode, r.disk.lentMode = r.ledger.Loan()
	r.ledger.Saved()
}

// act does what the step asks for, without telling the ledger how it went.
func (r *trial) act() {
	c, step := &r.claude, r.step
	switch step.Kind {
	case Deliver:
		p := prompt{step.Message.ID, step.Message.Text}
		handed := c.handed(p)
		r.hear(handed)
		if c.submittedUpTo = step.Message.Began; c.terminal {
			r.ledger.Check(evidence.Prompt{Words: handed.Words, Keys: c.keys})
		}
		c.submit(p)
	case Interrupt:
		r.hear(c.write(len(c.unwritten))...)
		for _, m := range r.ledger.Recall() {
			r.settle()
			if i := slices.IndexFunc(c.queue, func(p prompt) bool { return p.id == m.ID }); i >= 0 && c.terminal {
				c.record(evidence.PulledBack, c.queue[i])
				c.queue = slices.Delete(c.queue, i, i+1)
			} else if i >= 0 {
				r.hear(evidence.Withdrawn{Message: m.ID})
				c.queue = slices.Delete(c.queue, i, i+1)
			}
		}
		c.endTurn()
	case SetMode:
		c.mode = step.Mode
	}
}

func (r *trial) endStep(err error) {
	if r.step.Kind == Interrupt && err == nil { // a runtime waits to see the queue come back
		r.hear(r.claude.write(len(r.claude.unwritten))...)
	}
	if r.step.Kind != Nothing {
		r.ledger.Done(r.step, r.claude.status(), err)
	}
	r.step = Step{}
}

func (r *trial) doubtAll() {
	for _, m := range r.ledger.OnTheirWay() {
		r.doubtful[m.ID] = true
	}
}

// restartClaude loses what it had not written, unless it ends in order.
func (r *trial) restartClaude(inOrder bool) {
	c := &r.claude
	r.endStep(driver.ErrNotNow)
	if inOrder {
		r.hear(c.write(len(c.unwritten))...)
	}
	r.doubtAll()
	r.hear(evidence.Ended{Closed: inOrder && !c.gaps && !c.terminal})
	r.ledger.ClaudeStarts()
	*c = claude{terminal: c.terminal, now: c.now, mode: r.claude.ownMode, ownMode: r.claude.ownMode, records: c.records, ran: c.ran}
}

// restartEngine keeps only what is on disk.
func (r *trial) restartEngine() {
	claims := new(Claims)
	claims.Add(r.disk.claims...)
	saved := slices.SortedFunc(maps.Values(r.disk.messages), func(a, b store.Message) int { return a.Position - b.Position })
	r.ledger, r.step = New(saved, claims, r.disk.ownMode, r.disk.lentMode), Step{}
	for _, m := range r.ledger.OnTheirWay() {
		if m.State != api.Unconfirmed || !r.doubtful[m.ID] {
			handed := r.claude.handed(prompt{m.ID, m.Text})
			handed.Adopted, handed.Keys, handed.InTurn = true, 0, false
			r.hear(handed)
		}
	}
	if r.claude.terminal {
		r.hear(evidence.Submitted{UpTo: r.claude.submittedUpTo})
	}
	if r.hear(r.claude.read(0)...); !r.claude.terminal {
		r.restartClaude(rapid.Bool().Draw(r.t, "in order"))
	}
}

func (r *trial) send() {
	m := store.Message{
		ID: fmt.Sprintf("m%03d", len(r.accepted)), To: api.Lead, Text: rapid.SampledFrom(texts).Draw(r.t, "text"),
		Delivery: rapid.SampledFrom([]api.Delivery{api.Steer, api.Steer, api.AfterTurn, api.Interrupting}).Draw(r.t, "delivery"),
		Mode:     rapid.SampledFrom([]api.Mode{"", "", "", api.ModeAcceptEdits, api.ModePlan, api.ModeDefault}).Draw(r.t, "mode"),
	}
	r.accepted = append(r.accepted, m)
	r.ledger.Add(m)
}

func (r *trial) actions() map[string]func() {
	c := &r.claude
	return map[string]func(){
		"send":          r.send,
		"send more":     r.send,
		"take the step": func() { r.act(); r.endStep(nil) },
		"take it again": func() { r.act(); r.endStep(nil) },
		"put the step off": func() {
			if r.step.Kind == SetMode && c.terminal { // the way to a mode leads through the others
				c.mode = rapid.SampledFrom([]api.Mode{c.mode, api.ModeAcceptEdits, api.ModeAuto}).Draw(r.t, "halfway")
			}
			r.endStep(driver.ErrNotNow)
		},
		"fail after taking the queue back": func() {
			if r.step.Kind == Interrupt {
				r.act()
				r.endStep(driver.ErrNotNow)
			}
		},
		"the user changes the mode": func() {
			// While a change is half made, Kaiwu has the keys. With a queue, the change is meant for that too.
			own, lent := r.ledger.Loan()
			if c.terminal && r.step.Kind == Nothing && len(c.queue) == 0 && (own == "" || lent != "") {
				c.keys++
				c.mode = rapid.SampledFrom(slices.DeleteFunc(slices.Clone(modes), func(mode api.Mode) bool { return mode == c.mode })).Draw(r.t, "mode")
				r.claude.ownMode = c.mode
			}
		},
		"run a prompt": c.runNext,
		"end the turn": c.endTurn,
		"write records": func() {
			r.hear(c.write(rapid.IntRange(0, len(c.unwritten)).Draw(r.t, "records"))...)
		},
		"read the transcript again": func() { r.hear(c.read(0)...) },
		"lose a record": func() {
			if last := len(c.unwritten) - 1; last >= 0 && c.unwritten[last].Kind == evidence.Ran {
				c.unwritten, c.gaps = c.unwritten[:last], true
			}
		},
		"wait": func() {
			r.hear(c.write(len(c.unwritten))...) // records are late by moments, not by minutes
			r.settle()
			r.now = cmp.Or(r.ledger.Due(), r.now.Add(time.Hour))
		},
		"a draft comes or goes": func() { c.obstacle = rapid.SampledFrom([]api.Reason{"", "", api.ForDraft}).Draw(r.t, "obstacle") },
		"the user submits": func() {
			if c.terminal && r.step.Kind == Nothing {
				c.keys++
				c.submit(prompt{text: "my own words"})
			}
		},
		"kill the engine": r.restartEngine,
		"kill the engine before it hears the result": func() { r.act(); r.restartEngine() },
		"kill the engine before it saves":            func() { r.hear(c.write(len(c.unwritten))...); r.restartEngine() },
		"kill Claude":                                func() { r.restartClaude(rapid.Bool().Draw(r.t, "in order")) },
	}
}

func (r *trial) check() {
	runs := map[string][]run{}
	for _, one := range r.claude.ran {
		runs[one.id] = append(runs[one.id], one)
	}
	for _, m := range r.accepted {
		stored, pending := r.disk.messages[m.ID]
		claudeHasIt := slices.ContainsFunc(r.claude.queue, func(p prompt) bool { return p.id == m.ID })
		switch ran := runs[m.ID]; {
		case len(ran) > 1:
			r.t.Fatalf("%s ran twice", m.ID)
		case len(ran) == 0 && !pending:
			r.t.Fatalf("%s has left the ledger and never ran", m.ID)
		case len(ran) == 1 && ran[0].mode.LooserThan(cmp.Or(m.Mode, ran[0].ownMode)):
			r.t.Fatalf("%s, with the mode %q in a session in %s, ran in %s", m.ID, m.Mode, ran[0].ownMode, ran[0].mode)
		case claudeHasIt && stored.State != api.Typed && stored.State != api.Queued:
			r.t.Fatalf("%s is %s while Claude has it", m.ID, stored.State)
		}
		if r.claude.gaps && pending && stored.State != api.Held {
			r.doubtful[m.ID] = true
		}
	}
	owners := map[string]string{}
	for _, claim := range r.disk.claims {
		if owner := owners[claim.Record]; owner != "" && owner != claim.Message {
			r.t.Fatalf("%s is claimed by %s and by %s", claim.Record, owner, claim.Message)
		}
		owners[claim.Record] = claim.Message
	}
}

// drain lets everything through. What is left then has to be unconfirmed, and for a reason.
func (r *trial) drain() {
	r.claude.obstacle = ""
	actions := r.actions()
	for range 4*len(r.accepted) + 8 {
		for _, action := range []string{"take the step", "run a prompt", "end the turn", "wait"} {
			actions[action]()
			r.settle()
			r.check()
		}
	}
	for _, m := range r.disk.messages {
		if m.State != api.Unconfirmed || !r.doubtful[m.ID] {
			r.t.Fatalf("%s is still %s: %v", m.ID, m.State, m.Problem)
		}
	}
	if r.claude.mode != r.claude.ownMode {
		r.t.Fatalf("the session is left in %s", r.claude.mode)
	}
}

func (r *trial) checkOrder() {
	last := map[api.Delivery]string{}
	for _, one := range r.claude.ran {
		if i := slices.IndexFunc(r.accepted, func(m store.Message) bool { return m.ID == one.id }); i >= 0 && !r.doubtful[one.id] {
			if delivery := r.accepted[i].Delivery; one.id < last[delivery] {
				r.t.Fatalf("%s ran after %s", one.id, last[delivery])
			} else {
				last[delivery] = one.id
			}
		}
	}
}

func TestNothingIsLostDoubledOrRunInALooserMode(t *testing.T) {
	for seed := range 20 { // each check makes a hundred trials
		t.Run(fmt.Sprint(seed), rapid.MakeCheck(func(random *rapid.T) {
			r := &trial{t: random, now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), doubtful: map[string]bool{}}
			r.claude.ownMode = rapid.SampledFrom(modes).Draw(random, "own mode")
			r.claude = claude{terminal: rapid.Bool().Draw(random, "terminal"), now: &r.now, mode: r.claude.ownMode, ownMode: r.claude.ownMode}
			r.disk.messages, r.ledger = map[string]store.Message{}, New(nil, new(Claims), "", "")
			steps := map[string]func(*rapid.T){}
			for name, action := range r.actions() {
				steps[name] = func(*rapid.T) { r.tick(); action(); r.settle(); r.check() }
			}
			random.Repeat(steps)
			r.drain()
			r.checkOrder()
		}))
	}
}
