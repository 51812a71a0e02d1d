package terminal

import "time"

// returnPatience bounds the wait for a refused prompt that leaves no record. It is as long as Claude gives a hook by default.
const returnPatience = time.Minute

// refusal is a prompt that Kaiwu's hook has stopped. Claude puts it back into the box, but only once the user's own hooks
// have ended too. Until then the box looks empty, and a text that is written there would be joined with it.
type refusal struct {
	at time.Time
	// keys is the count of the user's keys at that time.
	keys uint64
	// left means that the box has been seen without the prompt.
	left bool
}

// refuse notes that the prompt which has just been submitted will come back.
func (b *inputBox) refuse() {
	b.refused, b.littered = &refusal{at: time.Now(), keys: b.display.keys()}, true
}

// awaitsRefused reports whether that prompt is still on its way back. After a key of the user's, what is in the box is theirs.
func (b *inputBox) awaitsRefused() bool {
	r, box := b.refused, b.display.view.Box
	if r == nil {
		return false
	}
	r.left = r.left || box != nil && looksEmpty(*box)
	patience := stuckTime
	if r.left {
		patience = returnPatience
	}
	if back := r.left && box != nil && !looksEmpty(*box); back || r.keys != b.display.keys() || time.Since(r.at) >= patience {
		b.refused = nil
	}
	return b.refused != nil
}
