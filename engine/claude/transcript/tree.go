package transcript

import (
	"cmp"
	"slices"

	"kaiwu/engine/api"
)

// tree links records by their parents. The conversation is the path to the newest leaf: a rewind starts a new branch.
type tree struct {
	byID    map[string]*node
	written []*node // in file order
	results map[string]result
	rows    int
}

type node struct {
	// place is the index in written, or -1 for a parent that has been named but not read.
	place    int
	parent   *node
	children []*node
	// reply is the id that the blocks of one reply share.
	reply     string
	hasResult bool
	rows      []row
	// held are events that wait for those of the parent.
	held    []Event
	waiting bool
}

type result struct {
	text   string
	failed bool
}

func newTree() tree { return tree{byID: map[string]*node{}, results: map[string]result{}} }

func (t *tree) node(id string) *node {
	if t.byID[id] == nil {
		t.byID[id] = &node{place: -1, waiting: true}
	}
	return t.byID[id]
}

// add returns nil for a record that it already has.
func (t *tree) add(r *record, m *meaning) *node {
	n := t.node(r.UUID)
	if n.place >= 0 {
		return nil
	}
	n.place, n.rows, n.reply, n.hasResult = len(t.written), m.rows, r.Message.ID, len(m.results) > 0
	t.written = append(t.written, n)
	t.rows += len(m.rows)
	if parent := cmp.Or(r.Parent, r.LogicalParent); parent != "" {
		n.parent = t.node(parent)
		n.parent.children = append(n.parent.children, n)
	} else if r.Subtype == "compact_boundary" {
		n.parent = &node{place: -1}
	}
	for _, part := range m.results {
		t.results[part.ToolUseID] = result{text: part.Content.text(), failed: part.Failed}
	}
	return n
}

// path returns the nodes from the newest leaf back to the start, and marks them as taken.
func (t *tree) path(taken []bool) []*node {
	path := make([]*node, 0, len(t.written))
	for n := t.leafBefore(len(t.written), taken); n != nil; {
		taken[n.place] = true
		path = append(path, n)
		if n.parent == nil || n.parent.place >= 0 && !taken[n.parent.place] {
			n = n.parent
		} else {
			// The parent is corrupt or not written yet. What came before it is not lost for that.
			n = t.leafBefore(n.place, taken)
		}
	}
	return path
}

// leafBefore returns the last node written before place that no other follows, taken ones aside.
func (t *tree) leafBefore(place int, taken []bool) *node {
	free := func(n *node) bool { return !taken[n.place] }
	for _, n := range slices.Backward(t.written[:place]) {
		if free(n) && !slices.ContainsFunc(n.children, free) {
			return n
		}
	}
	return nil
}

func (t *tree) entries() []api.Entry {
	entries := make([]api.Entry, 0, t.rows)
	taken := make([]bool, len(t.written))
	var take func(n *node, reply string)
	take = func(n *node, reply string) {
		taken[n.place] = true
		for i := range n.rows {
			entries = append(entries, n.rows[i].Entry)
			if result, done := t.results[n.rows[i].call]; done && n.rows[i].call != "" {
				tool := &entries[len(entries)-1].Tool
				tool.Done, tool.Result, tool.Failed = true, result.text, result.failed
			}
		}
		// The path runs through the parallel call that finished last. The calls after it hang off to the side.
		for _, child := range n.children {
			if reply != "" && !taken[child.place] && (child.reply == reply || child.hasResult) {
				take(child, reply)
			}
		}
	}
	for _, n := range slices.Backward(t.path(taken)) {
		take(n, n.reply)
	}
	return entries
}
