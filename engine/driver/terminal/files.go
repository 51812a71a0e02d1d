package terminal

import (
	"cmp"
	"log/slog"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/teams"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/internal/process"
)

// files follows Claude's status file and its transcript.
type files struct {
	guard     *guard
	claudeDir string
	started   time.Time
	reporter  *driver.Reporter
	notice    func(*api.Problem)
	display   *display
	turn      *turn
	gate      *gate
	streams   *streams
	records   *records

	// activity is what the status file said last. Many parts read it, and only this one writes it.
	activity *status.Status
	// tracker is nil until the relay has named its program.
	tracker *status.Tracker
	// process is Claude itself, once it has a status. The relay's program may be a launcher script.
	process process.ID

	conversation, transcriptPath string
	// follower is nil until there is a conversation.
	follower *transcript.Follower
	recorded []api.Entry
	// dir is the folder that Claude works in, once it has said so.
	dir string
}

func (f *files) close() {
	if f.tracker != nil {
		f.tracker.Close()
	}
	if f.follower != nil {
		f.follower.Close()
	}
}

// pid is the process id of Claude itself, or until that is known, of the program that starts it.
func (f *files) pid() int { return cmp.Or(f.activity.PID, f.display.frame.PID) }

func (f *files) usage() api.Usage {
	if f.follower == nil {
		return api.Usage{}
	}
	return f.follower.Reader().Usage()
}

// findDir waits until there is a conversation, because a Claude that resumes one may still be on its way into a worktree.
func (f *files) findDir() {
	if f.follower != nil {
		f.dir = f.follower.Dir(f.activity.Dir)
	}
}

// watchStatus returns a problem if changes of the status file will go unnoticed.
func (f *files) watchStatus() (problem *api.Problem) {
	var err error
	f.tracker, err = status.Track(f.claudeDir, f.display.frame.PID, f.started, func() { f.guard.wake(f.readStatus) })
	if err != nil {
		slog.Error("watching Claude's status", "pid", f.display.frame.PID, "error", err)
		problem = api.WatchFailed.With(api.Args{Path: f.claudeDir, Detail: err.Error()})
	}
	f.readStatus()
	return problem
}

func (f *files) readStatus() {
	if f.tracker == nil {
		return
	}
	now, ok := f.tracker.Read()
	if !ok {
		return
	}
	if now.PID != f.process.PID {
		f.process = process.Identify(now.PID)
	}
	before := f.activity.Activity
	*f.activity = now
	f.findDir()
	switch {
	case now.Activity == status.Idle:
		f.turn.end(now.Since())
		f.gate.forgetBefore(now.Since())
	case now.Activity == status.Busy && (before == status.Idle || before == status.Unknown) && !f.othersMayWork():
		f.turn.begin(now.Since().Add(time.Nanosecond)) // a turn can begin in the millisecond that the last one ended
	}
}

// othersMayWork reports whether teammates or background tasks may be what makes Claude busy. Only hooks and records then tell of the lead's turns.
func (f *files) othersMayWork() bool { return f.turn.background || teams.Led(f.claudeDir, f.pid()) }

// open makes this conversation the present one. Its transcript is looked for if it is not at path.
func (f *files) open(conversation, path string) {
	if conversation == "" {
		return
	}
	if f.follower != nil {
		if conversation == f.conversation {
			f.hintAtTranscript(path)
			return
		}
		f.readTranscript() // its last records may show that a message ran
		f.follower.Close()
	}
	f.conversation = conversation
	f.streams.reset()
	f.follower = transcript.Follow(f.claudeDir, conversation, path, func() { f.guard.wake(f.readTranscript) }, f.notice)
	f.readTranscript()
}

func (f *files) hintAtTranscript(path string) {
	if f.follower.Hint(path) {
		f.readTranscript()
	}
}

func (f *files) readTranscript() {
	if f.follower != nil {
		events := f.follower.Read()
		f.transcriptPath = f.follower.Path()
		// Without this, a message could show as delivered while its turn does not show yet.
		f.readStatus()
		f.findDir()
		for _, event := range events {
			f.records.take(event)
		}
		f.recorded = f.follower.Reader().Entries()
	}
	f.reportLog()
}

// readLast is called once Claude has gone, which may be before this engine ever opened the transcript.
func (f *files) readLast() {
	if f.follower == nil {
		f.open(f.conversation, f.transcriptPath)
	}
	f.readTranscript()
}

func (f *files) reportLog() {
	f.reporter.SetLog(driver.Log{Recorded: f.recorded, Streaming: f.streams.entries()})
}

// followHook takes in what every hook says of where Claude is.
func (f *files) followHook(event hooks.Event) {
	if event.Agent != "" {
		return
	}
	// The status may be that of another Claude which the launcher has run, before this one or beside it.
	if f.tracker != nil && (event.Name == hooks.SessionStart || event.Conversation != f.activity.Conversation) {
		f.tracker.Forget()
		f.readStatus()
	}
	if f.follower != nil && event.Conversation == f.conversation {
		f.hintAtTranscript(event.Transcript)
	}
}
