//go:build !windows

package socket

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A socket whose file is deleted takes no more connections, and neither zellij nor an older relay can be made to listen anew.
// But a hard link to that file leads to the same listener. So each socket gets one in a folder beside
// its own, from which it is put back.

// AreFiles says that sockets can be deleted under their listeners.
const AreFiles = true

// sparing keeps Restore from bringing back a part of what Remove is deleting.
var sparing sync.Mutex

// spareDir returns the folder for the spares of the sockets in dir.
func spareDir(dir string) string {
	return filepath.Join(filepath.Dir(dir), "spare-"+filepath.Base(dir))
}

func spareOf(path string) string {
	return filepath.Join(spareDir(filepath.Dir(path)), filepath.Base(path))
}

func hasSpare(path string) bool {
	_, err := os.Lstat(spareOf(path))
	return err == nil
}

// Keep makes a spare of the socket or file at path. For a folder it does so for the files in it and the sockets below it.
func Keep(path string) error {
	sparing.Lock()
	defer sparing.Unlock()
	if err := MakeDir(spareDir(filepath.Dir(path))); err != nil {
		return err
	}
	return linkMissing(path, spareOf(path), func(file string, entry fs.DirEntry) bool {
		return entry.Type() == fs.ModeSocket || file == path || filepath.Dir(file) == path
	})
}

// Restore puts back what was kept of dir and has been deleted from it.
func Restore(dir string) error {
	sparing.Lock()
	defer sparing.Unlock()
	if err := checkPrivate(spareDir(dir)); err != nil {
		return ignoring(fs.ErrNotExist, err)
	}
	if err := MakeDir(dir); err != nil {
		return err
	}
	return linkMissing(spareDir(dir), dir, func(string, fs.DirEntry) bool { return true })
}

// Remove deletes the socket or folder at path for good, if there is one.
func Remove(path string) error {
	if path == "" {
		return nil
	}
	sparing.Lock()
	defer sparing.Unlock()
	// The spare goes first, or another process could restore it in between.
	if checkPrivate(spareDir(filepath.Dir(path))) == nil {
		if err := os.RemoveAll(spareOf(path)); err != nil {
			return err
		}
		_ = os.Remove(spareDir(filepath.Dir(path))) // if that was the last
	}
	return os.RemoveAll(path)
}

// RemoveDir deletes a folder of sockets with their spares.
func RemoveDir(dir string) error { return errors.Join(os.RemoveAll(spareDir(dir)), os.RemoveAll(dir)) }

// linkMissing gives the wanted files at or below from the same place below to, wherever that is free.
func linkMissing(from, to string, wanted func(string, fs.DirEntry) bool) error {
	return filepath.WalkDir(from, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(file, entry) {
			return ignoring(fs.ErrNotExist, err)
		}
		below, _ := filepath.Rel(from, file)
		link := filepath.Join(to, below)
		if err = os.MkdirAll(filepath.Dir(link), 0o700); err == nil {
			err = os.Link(file, link)
		}
		return ignoring(fs.ErrExist, ignoring(fs.ErrNotExist, err))
	})
}

func ignoring(harmless, err error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
