package history

import (
	"slices"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

// keepPages is how long what was read of a conversation stays in memory for the next page.
const keepPages = time.Minute

// pages remembers the conversation that was read last.
type pages struct {
	mu     sync.Mutex
	path   string
	tail   *transcript.Tail
	forget *time.Timer
}

// Read returns one page of a conversation.
func (l *Library) Read(scope Scope, c *Conversation, request api.PageRequest) (api.Page, error) {
	before, after := max(request.Before, 0), max(request.After, 0)
	place := func(entries []api.Entry) int {
		if request.At == "" {
			return len(entries)
		}
		return slices.IndexFunc(entries, func(entry api.Entry) bool { return entry.ID == request.At })
	}
	// One more than is asked for shows that there are earlier ones.
	entries, err := l.pages.until(c, func(entries []api.Entry) bool { return place(entries) > before })
	if err != nil {
		return api.Page{}, unreadable(c.Path, err)
	}
	at := place(entries)
	if at < 0 {
		return api.Page{}, api.EntryGone.Err()
	}
	from, to := max(at-before, 0), at+min(after, len(entries)-at)
	return api.Page{Conversation: scope.viewer()(c), Entries: entries[from:to], Earlier: from > 0, Later: to < len(entries)}, nil
}

func (p *pages) until(c *Conversation, enough func([]api.Entry) bool) ([]api.Entry, error) {
	if c.Size == 0 {
		return []api.Entry{}, nil
	}
	// The tail is taken out while it is used, so that a long jump does not hold up another conversation.
	tail := p.take(c)
	if tail == nil {
		var err error
		if tail, err = transcript.NewTail(c.Path); err != nil {
			return nil, err
		}
	}
	entries, err := tail.Until(enough)
	if err == nil {
		p.keep(c.Path, tail)
	}
	return entries, err
}

func (p *pages) take(c *Conversation) *transcript.Tail {
	p.mu.Lock()
	defer p.mu.Unlock()
	tail := p.tail
	if p.tail = nil; tail == nil || p.path != c.Path || tail.Stamp != c.Stamp {
		return nil
	}
	return tail
}

func (p *pages) keep(path string, tail *transcript.Tail) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.forget != nil {
		p.forget.Stop()
	}
	p.path, p.tail, p.forget = path, tail, time.AfterFunc(keepPages, func() { p.take(&Conversation{}) })
}
