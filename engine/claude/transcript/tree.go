package transcript

import (
	"cmp"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/tools"
)

// tree links records by their parents. The conversation is the path to the newest leaf,
// with all that hangs off it and was not rewound: a rewind starts a new branch.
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
	role     role
	// reply is the id that the blocks of one reply share.
	reply string
	step  step
	rows  []row
	// held are events that wait for those of the parent.
	held    []Event
	waiting bool
}

// role is what a record means for the branches of a tree.
type role uint8

const (
	otherRole role = iota
	// promptRole is what the user can rewind to.
	promptRole
	replyRole
	// incidentalRole is for what Claude hangs anywhere, at any time.
	incidentalRole
)

func roleOf(r *record, m *meaning) role {
	typed := func(row row) bool { return row.Kind == api.UserEntry }
	switch {
	case r.Type == "user" && (m.step.kind == prompting || slices.ContainsFunc(m.rows, typed)):
		return promptRole
	case r.Type == "assistant":
		return replyRole
	case r.Type == "progress", r.Subtype == "api_error":
		return incidentalRole
	}
	return otherRole
}

// rewound is for a node that is off the path. next is its sibling on the path, if there is one.
// Parallel calls are off the path too, and so is a reply when the chain goes on from an error beside it.
func (n *node) rewound(next *node) bool {
	if n.role != replyRole || next == nil || n.sameReply(n.parent) || n.sameReply(next) {
		return n.role == promptRole
	}
	return next.place > n.place && (next.role == promptRole || next.role == replyRole)
}

func (n *node) sameReply(other *node) bool { return n.reply != "" && n.reply == other.reply }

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
	n.place, n.rows, n.step, n.role, n.reply = len(t.written), m.rows, m.step, roleOf(r, m), r.Message.ID
	t.written = append(t.written, n)
	t.rows += len(m.rows)
	if parent := cmp.Or(r.Parent, r.LogicalParent); parent != "" {
		n.parent = t.node(parent)
		n.parent.children = append(n.parent.children, n)
	} else {
		n.parent = &node{place: -1} // if the chain only starts again here, the path goes on with what came before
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

// leafBefore returns the last node written before place that no other follows, taken and incidental ones aside.
func (t *tree) leafBefore(place int, taken []bool) *node {
	free := func(n *node) bool { return !taken[n.place] && n.role != incidentalRole }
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
	var turns turnMarker
	var take func(n *node)
	take = func(n *node) {
		taken[n.place] = true
		turns.take(n.step, entries)
		for i := range n.rows {
			entries = append(entries, n.rows[i].Entry)
			if result, done := t.results[n.rows[i].call]; done && n.rows[i].call != "" {
				tools.Finish(&entries[len(entries)-1].Tool, result.text, result.failed)
			}
		}
		var next *node
		if i := slices.IndexFunc(n.children, func(child *node) bool { return taken[child.place] }); i >= 0 {
			next = n.children[i]
		}
		for _, child := range n.children {
			if !taken[child.place] && !child.rewound(next) {
				take(child)
			}
		}
	}
	for _, n := range slices.Backward(t.path(taken)) {
		take(n)
	}
	turns.finish(entries)
	return entries
}
