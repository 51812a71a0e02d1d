package app

import "kaiwu/engine/api"

// unreadCounter counts, for each session, the turns that have ended and the failures.
// The window that the user last turned to clears the counts of the sessions that it shows.
type unreadCounter struct {
	memory *memory
	// inTurn holds the sessions whose turn has begun and not ended.
	inTurn map[string]bool
}

func (u unreadCounter) step(session string, before, now api.State) {
	ended := u.inTurn[session] && now == api.Idle
	if ended || (now == api.Failed && before != api.Failed) {
		u.memory.setUnread(session, u.memory.unread(session)+1)
	}
	if now == api.Busy {
		u.inTurn[session] = true
	} else if now != api.Waiting {
		delete(u.inTurn, session)
	}
}
