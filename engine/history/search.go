package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kaiwu/engine/api"
)

// progressEvery is how often a search answers again while the index grows.
const progressEvery = 250 * time.Millisecond

// Search sends what the index has, and again as it grows, until it has every conversation in scope.
func (l *Library) Search(ctx context.Context, scope Scope, search api.Search, send func(api.SearchResults) error) error {
	err := l.search(ctx, scope, search, send)
	if damaged(err) { // and so thrown away
		err = l.search(ctx, scope, search, send)
	}
	if err != nil && ctx.Err() == nil {
		return api.IndexFailed.With(api.Args{Path: l.index.path, Detail: err.Error()})
	}
	return err
}

func (l *Library) search(ctx context.Context, scope Scope, search api.Search, send func(api.SearchResults) error) error {
	conversations, skipped := l.look(scope)
	if search.Conversation != "" {
		conversations = slices.DeleteFunc(conversations, func(c *Conversation) bool { return c.ID != search.Conversation })
	}
	tasks, err := l.index.want(conversations)
	if err != nil {
		return err
	}
	q, view := newQuery(search.Text), scope.viewer()
	report := func() error {
		results := api.SearchResults{
			Hits: []api.Hit{}, Skipped: skipped,
			Progress: api.IndexProgress{Done: len(conversations) - len(tasks), Total: len(conversations)},
		}
		if len(q.words) > 0 && (len(tasks) == 0 || !search.Wait) {
			err := l.index.use(func(db *database) error { return q.find(ctx, db, conversations, search, view, &results) })
			if err != nil {
				return err
			}
		}
		return send(results)
	}
	for err = report(); err == nil && len(tasks) > 0; {
		select {
		case <-tasks[len(tasks)-1].done:
		case <-time.After(progressEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
		tasks = slices.DeleteFunc(tasks, func(t *task) bool {
			select {
			case <-t.done:
				if err = cmp.Or(err, t.err); t.skipped != nil {
					skipped = append(skipped, *t.skipped)
				}
				return true
			default:
				return false
			}
		})
		if err == nil {
			err = report()
		}
	}
	return err
}

func (q *query) find(ctx context.Context, db *database, conversations []*Conversation, search api.Search,
	view func(*Conversation) api.Conversation, results *api.SearchResults,
) error {
	for _, c := range conversations {
		if err := ctx.Err(); err != nil {
			return err
		}
		matches, err := q.matchesIn(db, db.files[c.Path].chunks, search.MatchLimit)
		if err != nil {
			return err
		}
		if len(matches) == 0 && !q.allIn(fold(nil, []byte(c.Title))) {
			continue
		}
		if search.Limit > 0 && len(results.Hits) == search.Limit {
			results.More = true
			break
		}
		results.Hits = append(results.Hits, api.Hit{Conversation: view(c), Matches: matches})
	}
	return nil
}

func (q *query) matchesIn(db *database, chunks []storedChunk, limit int) ([]api.Match, error) {
	matches := []api.Match{}
	for _, stored := range slices.Backward(chunks) {
		if !stored.signature.admits(q.hashes) {
			continue
		}
		text, labels, err := db.text(stored)
		if err != nil {
			return nil, err
		}
		for match := range q.matches(text, labels) {
			if matches = append(matches, match); len(matches) == limit {
				return matches, nil
			}
		}
	}
	return matches, nil
}
