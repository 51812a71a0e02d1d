package teams

import (
	"cmp"
	"os"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/evidence"
)

// member is one teammate or subagent.
type member struct {
	id          string
	meta        metadata
	toolCall    string
	transcripts []string
	size        int64
	// reader is nil for an agent that has done nothing in this process, or has finished.
	reader *transcript.Reader

	working, interrupted bool
	activity             string
	lastActive, readUpTo time.Time
	// told is what it has been told since the listener last heard.
	told []evidence.Record
}

// read catches up with the transcript at path, unless it is older than since.
func (m *member) read(path string, since time.Time) {
	if len(m.transcripts) == 0 || m.transcripts[len(m.transcripts)-1] != path {
		// Claude takes its agents' transcripts along when it moves to another folder.
		m.transcripts = slices.DeleteFunc(m.transcripts, func(known string) bool {
			_, err := os.Stat(known)
			return known == path || err != nil
		})
		m.transcripts, m.reader, m.size = append(m.transcripts, path), nil, 0
	}
	info, err := os.Stat(path)
	if err != nil || (info.Size() == m.size && m.meta.Finished) {
		return
	}
	_ = readInto(&m.meta, metadataPath(path)) // it may be written later, and after /clear not at all
	grown := info.Size() != m.size
	if m.size, m.lastActive = info.Size(), info.ModTime(); !grown || info.ModTime().Before(since) {
		return
	}
	from := time.Time{}
	if m.reader == nil {
		m.reader, from = transcript.NewAgentReader(path), m.readUpTo
	}
	events, _ := m.reader.Read() // the next change brings another try
	for _, event := range events {
		if event.Time.After(from) {
			m.take(event)
		}
	}
	if entries := m.reader.Entries(); len(entries) > 0 {
		m.activity = entries[len(entries)-1].Line()
	}
	if m.meta.Finished && !m.working {
		m.reader = nil
	}
}

func (m *member) take(event transcript.Event) {
	m.readUpTo = event.Time
	switch event.Kind {
	case transcript.Told:
		m.told = append(m.told, event.Evidence())
		m.working, m.interrupted = true, false
	case transcript.TurnEnded:
		m.working = false
	case transcript.Interrupted:
		m.working, m.interrupted = false, true
	}
}

func (m *member) takeTold() (told []evidence.Record) {
	told, m.told = m.told, nil
	for i := range told {
		if told[i].Agent = m.id; m.meta.Team == "" {
			told[i].Kind = evidence.ToldAmongOthers // Claude adds words of its own to what it forwards to a subagent
		}
	}
	return told
}

// describe is told whether the agent belongs to the running Claude.
func (m *member) describe(present bool) api.Agent {
	agent := api.Agent{
		ID: m.id, Kind: api.Subagent, Name: cmp.Or(m.meta.Name, m.meta.Type), Task: m.meta.Description, Team: m.meta.Team,
		Activity: m.activity, LastActive: m.lastActive, Transcripts: slices.Clone(m.transcripts),
		// The lead is blocked on a foreground subagent, and cannot forward anything.
		Reachable: present && m.meta.Name != "" && (m.meta.Team != "" || (m.meta.Shape == "background" && !m.interrupted)),
	}
	if m.meta.Name != "" {
		agent.Kind = api.TeammateAgent
	}
	switch {
	case present && m.working && (!m.meta.Finished || m.meta.Name != ""):
		agent.State = api.AgentWorking
	case agent.Reachable:
		agent.State = api.AgentIdle
	case m.meta.Team == "" && !m.interrupted && (m.meta.Finished || (present && !m.working)):
		agent.State = api.AgentDone
	default:
		agent.State = api.AgentStopped
	}
	return agent
}
