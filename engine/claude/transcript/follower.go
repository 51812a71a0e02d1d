package transcript

import (
	"cmp"
	"log/slog"

	"kaiwu/engine/api"
	"kaiwu/internal/filewatch"
)

// Follower keeps up with the transcript of one conversation. Claude files it under the folder that
// it works in, and moves it when that changes. A Follower is not safe for concurrent use.
type Follower struct {
	claudeDir, conversation string
	changed                 func()
	trouble                 func(*api.Problem)

	reader *Reader
	stop   func()
	// place is as of the reader's offset. Its MovedTo counts only after a move that was seen here:
	// the conversation may since have been resumed in another folder.
	place Place
	moved bool
	// present is whether the file was there at the last look, and said whether it ever held anything to resume.
	present, said bool
}

// Follow begins with the transcript at path, which may be out of date, not written yet, or empty.
// changed asks for a Read, and must not block. trouble hears what the user should know.
func Follow(claudeDir, conversation, path string, changed func(), trouble func(*api.Problem)) *Follower {
	f := &Follower{claudeDir: claudeDir, conversation: conversation, changed: changed, trouble: trouble, reader: NewReader(""), stop: func() {}}
	f.moveTo(path)
	return f
}

// Reader has the conversation as of the last Read. It is the same after a move.
func (f *Follower) Reader() *Reader { return f.reader }

// Path is where the transcript is or is expected. It is empty if there is no telling.
func (f *Follower) Path() string { return f.reader.path }

// Dir returns the folder that the conversation is in, given where Claude was last known to be.
func (f *Follower) Dir(known string) string {
	if exists(f.place.Worktree) {
		return f.place.Worktree
	} else if f.moved {
		return cmp.Or(f.place.MovedTo, known)
	}
	return known
}

// Present reports whether the last Read found the transcript.
func (f *Follower) Present() bool { return f.present }

// Lost reports whether there was something to resume, and is no more.
func (f *Follower) Lost() bool { return f.said && (!f.present || !Said(f.reader.Entries())) }

// Close ends the watch.
func (f *Follower) Close() { f.stop() }

// Hint takes the path that a hook names, and reports whether that is news. A hook can be late, or name a file that never comes.
func (f *Follower) Hint(path string) bool {
	if path == "" || path == f.Path() || (!exists(path) && (f.present || exists(f.Path()))) {
		return false
	}
	f.moveTo(path)
	return true
}

// Read returns the events that are new, wherever the transcript is by now.
func (f *Follower) Read() []Event {
	if path := Locate(f.claudeDir, f.conversation, f.Path()); path == "" {
		if f.present && f.said {
			f.trouble(api.NoticeTranscriptVanished.With(api.Args{Path: f.Path()}))
		}
		f.present = false
		return nil
	} else if path != f.Path() {
		f.moveTo(path)
	}
	f.present = true
	from, pass := f.reader.offset, f.reader.pass
	events, err := f.reader.Read()
	if err != nil {
		slog.Warn("reading a transcript", "path", f.Path(), "error", err)
	}
	if f.reader.pass != pass {
		from = 0
	}
	f.place.update(f.Path(), from, f.reader.offset)
	f.said = f.said || Said(f.reader.Entries())
	return events
}

func (f *Follower) moveTo(path string) {
	if path == "" {
		return
	}
	f.stop()
	f.moved, f.reader.path = f.Path() != "", path
	if stop, err := filewatch.Watch(path, f.changed); err == nil {
		f.stop = stop
	} else {
		slog.Error("watching a transcript", "path", path, "error", err)
		f.trouble(api.WatchFailed.With(api.Args{Path: path, Detail: err.Error()}))
	}
}
