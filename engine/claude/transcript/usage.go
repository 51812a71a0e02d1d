package transcript

import "kaiwu/engine/api"

// tokens is what one request to the model took and gave.
type tokens struct {
	Input       int `json:"input_tokens"`
	CacheWrites int `json:"cache_creation_input_tokens"`
	CacheReads  int `json:"cache_read_input_tokens"`
	Output      int `json:"output_tokens"`
}

func (t tokens) input() int { return t.Input + t.CacheWrites + t.CacheReads }

// tally adds up the lead's requests.
type tally struct {
	usage api.Usage
	// counted has each reply's tokens, which every record of the reply repeats or corrects.
	counted map[string]tokens
	// closed is true while the last thing that happened is Claude's summing up at its exit.
	closed bool
}

func newTally() tally { return tally{counted: map[string]tokens{}} }

func (t *tally) add(r *record, happened bool) {
	switch now := r.Message.Usage; {
	case r.Type == "cost-state":
		t.usage.CostUSD, t.closed = r.Cost, true
	case r.Subtype == "compact_boundary":
		t.usage.ContextTokens = 0
	case r.APIError && r.ErrorKind == "rate_limit":
		t.usage.Limit = r.Message.Content.text()
	case now != tokens{}:
		t.usage.Limit = ""
		before := t.counted[r.Message.ID]
		t.counted[r.Message.ID] = now
		t.usage.InputTokens += now.input() - before.input()
		t.usage.OutputTokens += now.Output - before.Output
		t.usage.ContextTokens = now.input() + now.Output
	}
	if happened {
		t.usage.CostUSD, t.closed = 0, false
	}
}

// Usage returns the lead's tokens as of the last Read. It has a cost only if the transcript is Closed.
func (r *Reader) Usage() api.Usage { return r.tally.usage }

// Closed reports whether the last Claude to write the transcript ended in order, so that nothing is missing from it.
func (r *Reader) Closed() bool { return r.tally.closed }

// Has reports whether the record with this id has been read.
func (r *Reader) Has(id string) bool { return r.tree.byID[id] != nil && r.tree.byID[id].place >= 0 }
