package status

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"kaiwu/internal/filewatch"
	"kaiwu/internal/process"
)

// Of returns the status of the Claude that a program, started at that moment, stands for. That is the program
// itself, or for a launcher script the nearest Claude below it: those further down were started by that one.
func Of(claudeDir string, program int, started time.Time) (nearest Status, found bool) {
	least := 0
	for _, status := range Running(claudeDir) {
		if count, descends := process.Generations(status.PID, program); descends && status.since(started) && (!found || count < least) {
			nearest, least, found = status, count, true
		}
	}
	return nearest, found
}

// since is false for a file that an earlier process with the same id has left.
func (s Status) since(started time.Time) bool {
	return !time.UnixMilli(s.StartedAt).Before(started.Add(-time.Second))
}

// Tracker follows the status of the Claude that a program stands for. It is not safe for concurrent use.
type Tracker struct {
	claudeDir string
	program   int
	started   time.Time
	changed   func()

	// pid is 0 while Claude is looked for. The whole folder is watched then, and otherwise only Claude's file.
	pid  int
	stop func()
}

// Track calls changed, which must not block, whenever Read may give something new.
func Track(claudeDir string, program int, started time.Time, changed func()) (*Tracker, error) {
	t := &Tracker{claudeDir: claudeDir, program: program, started: started, changed: changed, stop: func() {}}
	return t, t.watch(0)
}

// Close ends the watch.
func (t *Tracker) Close() { t.stop() }

// Forget makes the next Read look for Claude anew.
func (t *Tracker) Forget() {
	_ = t.watch(0) // the watch that it has then stays
}

// Read reports false while Claude has no status, or has written only half of it.
func (t *Tracker) Read() (Status, bool) {
	if t.pid != 0 {
		status, err := Read(Path(t.claudeDir, t.pid))
		if !errors.Is(err, fs.ErrNotExist) {
			return status, err == nil
		}
		t.Forget() // a launcher may start another Claude after this one
	}
	status, found := Of(t.claudeDir, t.program, t.started)
	if found && t.watch(status.PID) == nil {
		t.changed() // it may have changed before the new watch began
	}
	return status, found
}

func (t *Tracker) watch(pid int) error {
	watch, path := filewatch.Watch, Path(t.claudeDir, pid)
	if pid == 0 {
		watch, path = filewatch.WatchFolder, filepath.Dir(path)
	}
	stop, err := watch(path, t.changed)
	if err == nil {
		t.stop()
		t.pid, t.stop = pid, stop
	}
	return err
}
