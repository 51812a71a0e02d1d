package session

import (
	"slices"
	"strconv"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
)

// mostNotices bounds what a session stores of its own notices.
const mostNotices = 50

// Log is one state of a session's conversation. It is never changed.
type Log struct {
	// live is false while no Claude runs; the conversation is then read when somebody asks.
	live                bool
	recorded, streaming []api.Entry
	// stopped means that every turn is over. Otherwise the last one is if it has come no further than the entry concluded.
	stopped   bool
	concluded string
	// own are Kaiwu's notices and cards.
	own []api.Entry
}

// Log returns the present state. The pointer changes when the conversation does.
func (s *Session) Log() *Log { return s.log.Load() }

// Entries returns the conversation in that state, with Kaiwu's own rows in their places.
func (s *Session) Entries(log *Log) ([]api.Entry, error) {
	recorded := log.recorded
	if !log.live {
		var err error
		record := s.Record()
		if recorded, err = s.services.Runtimes[record.Runtime].History(record.Transcript); err != nil {
			return nil, err
		}
	}
	claims, err := s.Claims()
	if err != nil {
		return nil, err
	}
	last := ledger.LastOfTurn(recorded)
	entries := make([]api.Entry, 0, len(recorded)+len(log.own)+len(log.streaming))
	var notices []api.Entry
	sent := map[string]*api.Entry{}
	for i, row := range log.own {
		if row.Kind == api.UserEntry {
			sent[row.ID] = &log.own[i]
		} else {
			notices = append(notices, row)
		}
	}
	for i, entry := range recorded {
		if claims.Label(&entry); sent[entry.Message] != nil {
			entry.Text, entry.Extras = sent[entry.Message].Text, sent[entry.Message].Extras
		}
		if i == last {
			ledger.Conclude(&entry, log.stopped || entry.ID == log.concluded)
		}
		for ; len(notices) > 0 && notices[0].Time.Before(entry.Time); notices = notices[1:] {
			entries = append(entries, notices[0])
		}
		entries = append(entries, entry)
	}
	return append(append(entries, notices...), log.streaming...), nil
}

// followLog takes what a running Claude has said. now is nil if that is as before.
func (s *Session) followLog(now *driver.Log, turnRecorded bool) {
	before := s.log.Load()
	log := *before
	if now != nil {
		log.live, log.recorded, log.streaming = true, now.Recorded, now.Streaming
	}
	if last := ledger.LastOfTurn(log.recorded); last >= 0 && turnRecorded {
		log.concluded = log.recorded[last].ID
	}
	if now != nil || log.concluded != before.concluded {
		s.setLog(&log)
	}
}

func (s *Session) setLog(log *Log) {
	next := *log
	next.own, next.stopped = s.ownRows(), s.current.Load() == nil
	s.log.Store(&next)
	s.services.Changed()
}

// Notify adds a notice to the conversation.
func (s *Session) Notify(notice *api.Problem) {
	_ = s.do(func() error { s.notify(notice); return nil })
}

func (s *Session) notify(notice *api.Problem) {
	now := time.Now().Round(0)
	entry := api.Entry{ID: "n" + strconv.FormatInt(now.UnixNano(), 36), Kind: api.NoticeEntry, Time: now, Notice: *notice}
	kept := s.record.Notices[max(0, len(s.record.Notices)-mostNotices+1):]
	s.record.Notices = append(slices.Clip(kept), entry)
}
