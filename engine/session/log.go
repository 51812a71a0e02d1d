package session

import (
	"slices"
	"strconv"
	"time"

	"kaiwu/engine/api"
)

// mostNotices bounds what a session stores of its own notices.
const mostNotices = 50

// Log is one state of a session's conversation. It is never changed.
type Log struct {
	// live is false while no Claude runs; the conversation is then read when somebody asks.
	live                bool
	recorded, streaming []api.Entry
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
	entries := make([]api.Entry, 0, len(recorded)+len(log.own)+len(log.streaming))
	notices := slices.DeleteFunc(slices.Clone(log.own), func(row api.Entry) bool { return row.Kind == api.UserEntry })
	for _, entry := range recorded {
		if entry.Message != "" {
			entry = log.withExtras(entry)
		}
		for ; len(notices) > 0 && notices[0].Time.Before(entry.Time); notices = notices[1:] {
			entries = append(entries, notices[0])
		}
		entries = append(entries, entry)
	}
	return append(append(entries, notices...), log.streaming...), nil
}

func (log *Log) withExtras(entry api.Entry) api.Entry {
	if i := slices.IndexFunc(log.own, func(card api.Entry) bool { return card.ID == entry.Message }); i >= 0 {
		entry.Text, entry.Extras = log.own[i].Text, log.own[i].Extras
	}
	return entry
}

func (s *Session) setLog(log *Log) {
	s.log.Store(&Log{live: log.live, recorded: log.recorded, streaming: log.streaming, own: s.ownRows()})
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
