package session

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// follow copies into the record what must outlive the process.
func (s *Session) follow(status driver.Status) {
	s.record.Host, s.record.Runtime = status.Host, cmp.Or(status.Runtime, s.record.Runtime)
	s.record.Verified = status.Controls.Or(s.record.Verified)
	s.moveTo(status.Dir)
	if status.Conversation == "" {
		return
	}
	if s.record.Conversation != "" && s.record.Conversation != status.Conversation {
		s.record.Notices, s.record.Said, s.record.Usage = nil, false, api.Usage{}
		if status.Can.Attach { // without a terminal, only a message can have done that
			s.ledger.ConversationLeft()
		}
	}
	s.record.Conversation, s.record.Transcript = status.Conversation, status.Transcript
	s.record.Said = s.record.Said || slices.ContainsFunc(s.Conversation.Log().recorded, worthKeeping)
	s.cards.move("", status.Conversation)
}

// worthKeeping is false for notices, and for commands such as the /clear that begins a conversation.
func worthKeeping(entry api.Entry) bool {
	return entry.Kind != api.NoticeEntry && (entry.Kind != api.UserEntry || !strings.HasPrefix(entry.Text, "/"))
}

// moveTo makes dir the session's folder, if it exists. Claude resolves symbolic links, so the user's name for a folder is kept.
func (s *Session) moveTo(dir string) {
	if dir == "" || dir == s.record.Dir {
		return
	}
	there, err := os.Stat(dir)
	isThere := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, there)
	}
	switch {
	case err != nil, isThere(s.record.Dir):
	case isThere(s.record.Origin):
		s.record.Dir, s.record.Origin = s.record.Origin, ""
	default:
		s.record.Dir, s.record.Origin = dir, cmp.Or(s.record.Origin, s.record.Dir)
	}
}

// Whereabouts returns where the transcript that was last seen at path is now, or "". If it has moved, dir is the conversation's folder.
type Whereabouts func(claudeDir, conversation, path string) (now, dir string)

// CatchUp takes in the moves that were made while the session had no Claude to follow.
func (s *Session) CatchUp(whereabouts Whereabouts) {
	if s.current.Load() != nil {
		return
	}
	_ = s.do(func() error {
		record := &s.record
		if s.current.Load() != nil {
			return nil
		}
		if now, dir := whereabouts(record.ClaudeDir, record.Conversation, record.Transcript); now != "" && now != record.Transcript {
			s.moveTranscripts(now)
			s.moveTo(dir)
		}
		// Claude may remove a worktree of its own when it exits, and so may the user.
		if gone := record.Dir; !exists(gone) {
			if s.moveTo(record.Origin); record.Dir != gone {
				s.notify(api.NoticeFolderGone.With(api.Args{Path: gone, Instead: record.Dir}))
			}
		}
		s.settle()
		return nil
	})
}

// moveTranscripts takes the agents' transcripts along, which are kept below the folder of the lead's.
func (s *Session) moveTranscripts(to string) {
	agents := slices.Clone(s.record.Agents)
	for i := range agents {
		agents[i].Transcripts = slices.Clone(agents[i].Transcripts)
		for j, path := range agents[i].Transcripts {
			if rest, below := strings.CutPrefix(path, filepath.Dir(s.record.Transcript)); below {
				if moved := filepath.Join(filepath.Dir(to), rest); exists(moved) {
					agents[i].Transcripts[j] = moved
				}
			}
		}
	}
	s.record.Transcript, s.record.Agents = to, agents
	s.Conversation.set(&Log{})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
