// Package filewatch tells when a file changes, even one whose folder does not exist yet.
package filewatch

import (
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// One watcher serves the process, because Linux allows a user only 128 of them.
// kqueue opens every file of a watched folder, so there the file itself is watched once it exists.
var shared = hub{watchFiles: runtime.GOOS != "linux" && runtime.GOOS != "windows"}

// Watch calls changed when the file at path is created, written, replaced or removed. Read the file
// after Watch returns and after each call. Calls may be merged or needless, and none comes once stop
// has returned. changed must not block, nor call Watch or stop.
func Watch(path string, changed func()) (stop func(), err error) {
	return shared.watch(path, changed)
}

// WatchFolder is Watch for every file directly in dir, which need not exist yet.
func WatchFolder(dir string, changed func()) (stop func(), err error) {
	return shared.watch(filepath.Join(dir, anyFile), changed)
}

// anyFile is a name that no file has.
const anyFile = "(any file)"

type hub struct {
	watchFiles bool

	mu      sync.Mutex
	watcher *fsnotify.Watcher // nil while nothing is watched
	watches map[*watch]struct{}
}

type watch struct {
	path    string
	changed func()
	place
}

// place has no symbolic links in it, because the system reports a folder under one name only.
type place struct {
	// anchor is what the system watches: the file, its folder, or the nearest folder above that exists.
	anchor string
	// next is the file, or the first missing folder on the way to it.
	next string
}

// batch holds what happened to each path since the last one. Its key lost stands for every path.
type batch map[string]fsnotify.Op

const lost = ""

func (h *hub) watch(path string, changed func()) (func(), error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watcher == nil {
		if h.watcher, err = fsnotify.NewWatcher(); err != nil {
			return nil, err
		}
		h.watches = map[*watch]struct{}{}
		batches := make(chan batch)
		go collect(h.watcher, batches)
		go h.dispatch(batches)
	}
	w := &watch{path: path, changed: changed}
	h.watches[w] = struct{}{}
	if err := h.settle(w); err != nil {
		h.drop(w)
		return nil, err
	}
	return sync.OnceFunc(func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.drop(w)
	}), nil
}

// collect never stops taking events: on Windows, Add waits for the goroutine that sends them.
func collect(watcher *fsnotify.Watcher, batches chan<- batch) {
	defer close(batches)
	pending := batch{}
	for {
		ready := batches
		if len(pending) == 0 {
			ready = nil
		}
		select {
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			pending[filepath.Clean(event.Name)] |= event.Op
			pending[filepath.Join(filepath.Dir(event.Name), anyFile)] |= fsnotify.Write
		case err := <-watcher.Errors:
			if err != nil {
				pending[lost] = fsnotify.Create
			}
		case ready <- pending:
			pending = batch{}
		}
	}
}

func (h *hub) dispatch(batches <-chan batch) {
	for events := range batches {
		h.mu.Lock()
		for w := range h.watches {
			// A write to a folder only says that some file in it changed.
			happened := events[w.next] | events[w.anchor]&^fsnotify.Write | events[lost]
			if happened&^fsnotify.Write != 0 {
				if err := h.settle(w); err != nil {
					slog.Warn("cannot follow a file", "path", w.path, "error", err)
				}
			}
			if happened != 0 {
				w.changed()
			}
		}
		h.mu.Unlock()
	}
}

// settle moves w as near to its file as it can get. It looks again after each move,
// because what was created before the system began to watch is never reported.
func (h *hub) settle(w *watch) error {
	for watching := false; ; {
		nearest, err := h.nearest(w.path)
		if err != nil || watching && nearest == w.place {
			return err
		}
		err = h.watcher.Add(nearest.anchor)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if watching = err == nil; watching {
			left := w.anchor
			w.place = nearest
			h.release(left)
		}
	}
}

func (h *hub) nearest(path string) (place, error) {
	if file, err := filepath.EvalSymlinks(path); err == nil {
		if h.watchFiles {
			return place{anchor: file, next: file}, nil
		}
		return place{anchor: filepath.Dir(file), next: file}, nil
	}
	for {
		parent := filepath.Dir(path)
		folder, err := filepath.EvalSymlinks(parent)
		if !errors.Is(err, fs.ErrNotExist) || parent == path {
			return place{anchor: folder, next: filepath.Join(folder, filepath.Base(path))}, err
		}
		path = parent
	}
}

func (h *hub) release(anchor string) {
	for w := range h.watches {
		if w.anchor == anchor {
			return
		}
	}
	if anchor != "" {
		_ = h.watcher.Remove(anchor) // the system has already dropped one that was deleted
	}
}

func (h *hub) drop(w *watch) {
	delete(h.watches, w)
	h.release(w.anchor)
	if len(h.watches) == 0 {
		_ = h.watcher.Close()
		h.watcher = nil
	}
}
