package headless

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"kaiwu/engine/claude/stream"
)

// Turns is what Claude's output says of the lead's turns and of work in the background. It belongs inside Update.
type Turns struct {
	marks turnMarks

	// running lasts from a turn's first line to its last. working also spans the gap
	// before a turn from Claude's own queue, but it spans background work as well.
	running, working bool
	// awaited lasts from the handover of a message until Claude's output tells of a turn.
	awaited bool
	// promptUnrecorded means that the transcript does not have the prompt that began the turn yet.
	promptUnrecorded bool
	// unanswered is when the turn began, until the model is heard from.
	unanswered time.Time
	ended      int

	// tasks has the type of each background agent by its id. A background command has no type.
	tasks map[string]string
	// taskUntold lasts from the end of a task between turns until Claude begins the turn that tells the model of it.
	taskUntold bool
}

// Running reports whether Claude runs a turn of the lead's, or is about to.
func (t *Turns) Running() bool { return t.running || t.awaited || (t.working && len(t.tasks) == 0) }

// Ended counts the turns that have ended.
func (t *Turns) Ended() int { return t.ended }

// AwaitsRecord reports whether a turn runs whose prompt is not in the transcript yet.
func (t *Turns) AwaitsRecord() bool { return t.Running() && t.promptUnrecorded }

// AgentName names a subagent, and is empty for the lead.
func (t *Turns) AgentName(id string) string { return cmp.Or(t.tasks[id], id) }

func (t *Turns) inBackground() bool { return len(t.tasks) > 0 || t.taskUntold }

func (t *Turns) hear(event stream.Event) {
	switch event.Kind {
	case stream.Working:
		t.working, t.taskUntold = true, false
	case stream.Resting:
		t.working = false
		t.end()
	case stream.Started:
		t.running, t.awaited, t.unanswered = true, false, time.Now()
	case stream.BlockBegan:
		t.unanswered = time.Time{}
	case stream.TurnBegan:
		t.running, t.awaited, t.taskUntold, t.unanswered = true, false, false, time.Now()
		t.marks.begin()
	case stream.TurnEnded:
		t.awaited, t.promptUnrecorded = false, false
		t.end()
	case stream.TaskBegan:
		t.tasks[event.ID] = event.Text
	case stream.TaskEnded:
		delete(t.tasks, event.ID)
		t.taskUntold = !t.working && !t.running
	}
}

func (t *Turns) end() {
	if t.running {
		t.running, t.unanswered = false, time.Time{}
		t.ended++
		t.marks.end()
	}
}

// processEnded leaves the marks as they are, so that they show a turn that was cut off.
func (t *Turns) processEnded() {
	t.running, t.working, t.taskUntold = false, false, false
	clear(t.tasks)
}

// turnMarks are two empty files in this folder, from which even a later engine can tell how far the turns came.
// One exists while a turn runs, and the other has the date of the last turn's end.
type turnMarks string

func (m turnMarks) runningFile() string { return filepath.Join(string(m), "turn") }
func (m turnMarks) endFile() string     { return filepath.Join(string(m), "turn-end") }

func (m turnMarks) begin() { _ = os.WriteFile(m.runningFile(), nil, 0o600) } // at worst, a notice is missed

func (m turnMarks) end() {
	_ = os.WriteFile(m.endFile(), nil, 0o600)
	_ = os.Remove(m.runningFile())
}

// takeCutOff reports, once, that a turn began and never ended.
func (m turnMarks) takeCutOff() bool { return os.Remove(m.runningFile()) == nil }

// lastWorked is when Claude was last in a turn.
func (m turnMarks) lastWorked() time.Time {
	if !modified(m.runningFile()).IsZero() {
		return time.Now()
	}
	return modified(m.endFile())
}

// modified returns the zero time for a file that is missing.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
