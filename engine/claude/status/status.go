// Package status reads the file in which each running Claude says what it is doing.
package status

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/mod/semver"

	"kaiwu/internal/process"
)

// Activity is what Claude says it is doing. Background work counts as Busy.
type Activity string

// The activities. The file is undocumented, so Unknown must always be allowed for.
const (
	Unknown Activity = ""
	Idle    Activity = "idle"
	Busy    Activity = "busy"
	Waiting Activity = "waiting"
)

// Status is the content of the file.
type Status struct {
	PID          int    `json:"pid"`
	Conversation string `json:"sessionId"`
	// Dir is the folder that Claude works in. A `cd` in a shell command does not change it.
	Dir        string   `json:"cwd"`
	Activity   Activity `json:"status"`
	WaitingFor string   `json:"waitingFor"`
	Version    string   `json:"version"`
	StartedAt  int64    `json:"startedAt"`
	ChangedAt  int64    `json:"statusUpdatedAt"`
}

// Since is when the activity began.
func (s Status) Since() time.Time { return time.UnixMilli(s.ChangedAt) }

// InCommand reports whether Claude shows the screen of a command such as /config.
func (s Status) InCommand() bool { return s.Activity == Waiting && s.WaitingFor == "dialog open" }

// PickerSavesEffort reports whether an effort chosen "for this session only" becomes the user's default all the
// same, as on 2.1.250. Nothing on the screen tells, and trying would do the damage, so this goes by the version.
func (s Status) PickerSavesEffort() bool { return semver.Compare("v"+s.Version, "v2.1.358") < 0 }

// Path returns the file of the Claude with this process id.
func Path(claudeDir string, pid int) string {
	return filepath.Join(claudeDir, "sessions", strconv.Itoa(pid)+".json")
}

// Read fails while the file is missing or half written.
func Read(path string) (Status, error) {
	var status Status
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &status)
	}
	if status.Activity != Idle && status.Activity != Busy && status.Activity != Waiting {
		status.Activity = Unknown
	}
	return status, err
}

// Holder returns the process id of a running Claude that has the conversation open, or 0.
// It passes over the process except, and those that descend from it.
func Holder(claudeDir, conversation string, except int) int {
	for _, status := range Running(claudeDir) {
		if _, own := process.Generations(status.PID, except); status.Conversation == conversation && !own {
			return status.PID
		}
	}
	return 0
}

// Running returns the status of every Claude that runs.
func Running(claudeDir string) []Status {
	var running []Status
	dir := filepath.Join(claudeDir, "sessions")
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue
		}
		if status, err := Read(filepath.Join(dir, file.Name())); err == nil && status.running() {
			running = append(running, status)
		}
	}
	return running
}

// running looks past the files that killed Claudes leave, whose ids may have gone to other processes.
func (s Status) running() bool { return process.RunningSince(s.PID, time.UnixMilli(s.StartedAt)) }
