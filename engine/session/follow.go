package session

import (
	"cmp"

	"kaiwu/engine/driver"
)

// follow copies into the record what must outlive the process.
func (s *Session) follow(status driver.Status) {
	s.record.Host, s.record.Runtime = status.Host, cmp.Or(status.Runtime, s.record.Runtime)
	s.record.Verified = status.Controls.Or(s.record.Verified)
	if status.Conversation == "" {
		return
	}
	if s.record.Conversation != "" && s.record.Conversation != status.Conversation {
		s.record.Notices = nil
		if !status.SwitchedByMessage {
			s.conversationLeft()
		}
	}
	s.record.Conversation, s.record.Transcript = status.Conversation, status.Transcript
	s.moveCards("", status.Conversation)
}
