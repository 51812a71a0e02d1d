// Package teams follows a Claude's teammates and subagents through the files that it keeps about them.
// Those are undocumented, so whatever cannot be read counts as not there.
package teams

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Has reports whether any team in this folder has a member of that name.
func Has(claudeDir, name string) bool {
	return anyTeam(claudeDir, func(team roster) bool { return team.has(name, team.Lead.PID) })
}

// Led reports whether the Claude with this process id has teammates.
func Led(claudeDir string, pid int) bool {
	return anyTeam(claudeDir, func(team roster) bool { return team.Lead.PID == pid && len(team.Members) > 1 })
}

func anyTeam(claudeDir string, matches func(roster) bool) bool {
	found, _ := os.ReadDir(filepath.Join(claudeDir, "teams"))
	return slices.ContainsFunc(found, func(dir os.DirEntry) bool {
		var team roster
		return readInto(&team, rosterPath(claudeDir, dir.Name())) == nil && matches(team)
	})
}

// roster is a team's config.json. A killed lead leaves it behind.
type roster struct {
	Lead struct {
		PID int `json:"pid"`
	} `json:"leadProcess"`
	Members []struct {
		Name string `json:"name"`
	} `json:"members"`
}

func rosterPath(claudeDir, team string) string {
	return filepath.Join(claudeDir, "teams", filepath.Base(team), "config.json")
}

func (r roster) has(name string, lead int) bool {
	for _, member := range r.Members {
		if member.Name == name {
			return r.Lead.PID == lead || r.Lead.PID == 0
		}
	}
	return false
}

// metadata is the file beside an agent's transcript.
type metadata struct {
	Type        string `json:"agentType"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Team        string `json:"teamName"`
	ToolCall    string `json:"toolUseId"`
	Shape       string `json:"requestShape"`
	Finished    bool   `json:"finished"`
}

// agentsDir is where the agents of the conversation with this transcript keep theirs.
func agentsDir(transcript string) string {
	return filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
}

// agentID returns the id in the name of an agent's transcript.
func agentID(file string) (id string, ok bool) {
	id, isAgent := strings.CutPrefix(file, "agent-")
	id, isTranscript := strings.CutSuffix(id, ".jsonl")
	return id, isAgent && isTranscript
}

func metadataPath(transcript string) string {
	return strings.TrimSuffix(transcript, ".jsonl") + ".meta.json"
}

// readInto leaves into as it is while the file is half written.
func readInto[T roster | metadata](into *T, path string) error {
	var read T
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &read)
	}
	if err == nil {
		*into = read
	}
	return err
}
