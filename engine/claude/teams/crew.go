package teams

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
	"kaiwu/internal/filewatch"
)

// mostEnded is how many agents that have ended are still listed.
const mostEnded = 30

// Listener hears from a Crew. Its methods must not block.
type Listener interface {
	Agents([]api.Agent)
	// Told gives a record of an agent's own transcript, of something that has reached it.
	Told(evidence.Record)
}

// Crew follows the agents of one Claude process.
type Crew struct {
	claudeDir string
	started   time.Time
	listener  Listener

	mu      sync.Mutex
	closed  bool
	pid     int
	dir     string
	lead    []api.Entry
	members []*member
	rosters map[string]*roster
	told    []api.Agent
	// stops ends the watch on each path.
	stops map[string]func()
}

// NewCrew returns the crew of the Claude that was started at that time. known are
// agents from before, whose first files may be those of a conversation that it has left.
func NewCrew(claudeDir string, started time.Time, known []api.Agent, listener Listener) *Crew {
	c := &Crew{claudeDir: claudeDir, started: started, listener: listener, rosters: map[string]*roster{}, stops: map[string]func(){}}
	for _, agent := range known {
		for _, path := range agent.Transcripts {
			c.member(agent.ID).read(path, started)
		}
		c.member(agent.ID).toolCall = agent.ToolCall
	}
	return c
}

// Follow says where the lead's conversation is, and what it holds.
func (c *Crew) Follow(pid int, transcript string, lead []api.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pid, c.lead = pid, lead
	if dir := agentsDir(transcript); transcript != "" && dir != c.dir && !c.closed && c.mayHaveAgents(dir) {
		c.unwatch(c.dir)
		c.dir = dir
		c.watch(dir, filewatch.WatchFolder)
		c.read()
	} else {
		c.tell()
	}
}

// mayHaveAgents spares most sessions a watch: on macOS, waiting for a folder means opening every file beside it.
func (c *Crew) mayHaveAgents(dir string) bool {
	const latestRows = 50
	_, err := os.Stat(dir)
	return err == nil || len(c.members) > 0 ||
		slices.ContainsFunc(c.lead[max(0, len(c.lead)-latestRows):], func(entry api.Entry) bool { return entry.Tool.Name == "Agent" })
}

// Close reads the files one last time.
func (c *Crew) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.read()
	c.closed = true
	for path := range c.stops {
		c.unwatch(path)
	}
}

func (c *Crew) watch(path string, with func(string, func()) (func(), error)) {
	stop, err := with(path, func() {
		go func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.read()
		}()
	})
	if err != nil {
		slog.Error("watching Claude's agents", "path", path, "error", err)
		return
	}
	c.stops[path] = stop
}

func (c *Crew) unwatch(path string) {
	if stop := c.stops[path]; stop != nil {
		stop()
		delete(c.stops, path)
	}
}

func (c *Crew) read() {
	if c.closed || c.dir == "" {
		return
	}
	files, _ := os.ReadDir(c.dir)
	for _, file := range files {
		if id, ok := agentID(file.Name()); ok {
			c.member(id).read(filepath.Join(c.dir, file.Name()), c.started)
		}
	}
	for _, m := range c.members {
		if team := m.meta.Team; team != "" && c.rosters[team] == nil && m.lastActive.After(c.started) {
			c.rosters[team] = &roster{}
			c.watch(rosterPath(c.claudeDir, team), filewatch.Watch)
		}
	}
	for team, known := range c.rosters {
		if err := readInto(known, rosterPath(c.claudeDir, team)); errors.Is(err, fs.ErrNotExist) {
			*known = roster{}
		}
	}
	c.tell()
}

func (c *Crew) member(id string) *member {
	i := slices.IndexFunc(c.members, func(m *member) bool { return m.id == id })
	if i < 0 {
		i, c.members = len(c.members), append(c.members, &member{id: id})
	}
	return c.members[i]
}

func (c *Crew) tell() {
	if agents := c.agents(); !reflect.DeepEqual(agents, c.told) {
		c.told = agents
		c.listener.Agents(agents)
	}
	// In this order, an agent shows as working before its message stops being pending.
	for _, m := range c.members {
		for _, record := range m.takeTold() {
			c.listener.Told(record)
		}
	}
}

// agents lists the active ones and the latest of the others.
func (c *Crew) agents() []api.Agent {
	var agents []api.Agent
	named := map[string]bool{}
	latestFirst := slices.SortedStableFunc(slices.Values(c.members), func(a, b *member) int { return b.lastActive.Compare(a.lastActive) })
	for _, m := range latestFirst {
		if m.meta.Type == "" {
			continue // not known yet, or one of Claude's own errands
		}
		// A name that is used again means the latest agent that has it.
		present := m.lastActive.After(c.started) && !named[m.meta.Name]
		if team := m.meta.Team; team != "" {
			present = present && c.rosters[team] != nil && c.rosters[team].has(m.meta.Name, c.pid)
		}
		named[m.meta.Name] = m.meta.Name != ""
		if agent := m.describe(present); agent.State.Active() || len(agents) < mostEnded {
			agent.ToolCall = c.toolCall(m)
			agents = append(agents, agent)
		}
	}
	slices.SortFunc(agents, func(a, b api.Agent) int { return strings.Compare(a.Name+a.ID, b.Name+b.ID) })
	return agents
}

// toolCall finds a teammate's, which its metadata does not name, through the call's result.
func (c *Crew) toolCall(m *member) string {
	if m.toolCall == "" {
		m.toolCall = m.meta.ToolCall
	}
	for i := len(c.lead) - 1; i >= 0 && m.toolCall == ""; i-- {
		if tool := c.lead[i].Tool; tool.Name == "Agent" && strings.Contains(tool.Result, m.id) {
			m.toolCall = tool.ID
		}
	}
	return m.toolCall
}
