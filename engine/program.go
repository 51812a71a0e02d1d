package engine

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"kaiwu/engine/homedir"
	"kaiwu/hosts"
	"kaiwu/internal/conpty"
)

// keepProgram returns the executable for relays, hooks and tools: a copy of the installed one, at a path that never
// changes. A running Claude remembers that path, while upgrades move or delete the installed file, or need it unlocked.
func keepProgram(home homedir.Home, installed string) string {
	kept := filepath.Join(home.Data, "program", "kaiwu")
	if runtime.GOOS == "windows" {
		kept += ".exe"
	}
	if err := copyProgram(installed, kept); err != nil {
		slog.Warn("sessions will depend on the installed executable", "path", installed, "error", err)
		return installed
	}
	return kept
}

func copyProgram(installed, kept string) error {
	source, err := os.Stat(installed)
	if err != nil {
		return err
	}
	if present, err := os.Stat(kept); err == nil && os.SameFile(source, present) {
		return nil
	}
	if err := keepFile(installed, kept); err != nil {
		return err
	}
	if err := keepCompanions(installed, kept); err != nil {
		slog.Warn("sessions will do without what was installed beside the executable", "path", installed, "error", err)
	}
	// Some systems allow no programs in the home folder.
	_, err = exec.LookPath(kept)
	return err
}

// keepCompanions lets the copy find what came with the installed executable: zellij, or on Windows a ConPTY.
// That one is copied too, because Windows may refuse a link, and locks the files while a session uses them.
func keepCompanions(installed, kept string) error {
	if runtime.GOOS != "windows" {
		link := filepath.Join(filepath.Dir(kept), hosts.BundledDir)
		_ = os.Remove(link)
		return os.Symlink(filepath.Join(filepath.Dir(installed), hosts.BundledDir), link)
	}
	library, host := conpty.Shipped(installed)
	keptLibrary, keptHost := conpty.Shipped(kept)
	return errors.Join(keepFile(library, keptLibrary), keepFile(host, keptHost))
}

// keepFile makes kept a copy of installed, unless it is one.
func keepFile(installed, kept string) error {
	source, err := os.Stat(installed)
	if err != nil {
		return err
	}
	if present, err := os.Stat(kept); err == nil && present.Size() == source.Size() && present.ModTime().Equal(source.ModTime()) {
		return nil
	}
	return replaceProgram(installed, kept, source.ModTime())
}

func replaceProgram(installed, kept string, modified time.Time) error {
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return err
	}
	fresh := kept + ".new"
	defer os.Remove(fresh)
	if err := errors.Join(copyExecutable(installed, fresh), os.Chtimes(fresh, modified, modified)); err != nil {
		return err
	}
	files, _ := os.ReadDir(filepath.Dir(kept))
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".old" {
			_ = os.Remove(filepath.Join(filepath.Dir(kept), file.Name())) // it stays while it runs
		}
	}
	if os.Rename(fresh, kept) == nil {
		return nil
	}
	// Windows cannot replace a running executable, but can rename it.
	if err := os.Rename(kept, kept+"."+strconv.FormatInt(time.Now().UnixNano(), 36)+".old"); err != nil {
		return err
	}
	return os.Rename(fresh, kept)
}

func copyExecutable(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}
