package ui

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// ShortPath writes the user's home folder as "~".
func ShortPath(path string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path+separator, home+separator); ok && err == nil {
		return strings.TrimSuffix("~"+separator+rest, separator)
	}
	return path
}

// PathFrom leaves out the folder, if path is within it.
func PathFrom(folder, path string) string {
	if within, ok := strings.CutPrefix(path, folder+separator); ok && folder != "" {
		return within
	}
	return ShortPath(path)
}

// FullPath is the reverse of ShortPath, for what the user typed. A relative path starts at the home folder.
func FullPath(typed string) string {
	typed = strings.Trim(strings.TrimSpace(typed), `"`) // Windows copies a path with its quotes
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, strings.TrimPrefix(typed, "~"))
}

// Cause is the system's reason for an error, without the path that a message names anyway.
func Cause(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err.Error()
	}
	return err.Error()
}
