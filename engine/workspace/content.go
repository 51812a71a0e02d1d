package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"kaiwu/engine/api"
)

const (
	longestLine = 4096
	// binaryProbe is how far git itself looks for a zero byte.
	binaryProbe = 8000
)

// version is one state of a file: the one on disk, or one that git has.
type version struct {
	// in is "HEAD:" or ":0:" (the index) as git names them, or empty for the disk.
	in   string
	path string
}

// sides returns the two versions that a diff compares.
func sides(file api.ChangedFile) (before, after version) {
	oldPath := cmp.Or(file.OldPath, file.Path)
	switch file.Area {
	case api.Staged:
		return version{"HEAD:", oldPath}, version{":0:", file.Path}
	case api.Conflicted:
		return version{"HEAD:", oldPath}, version{"", file.Path}
	}
	return version{":0:", oldPath}, version{"", file.Path}
}

// checked returns the file with clean paths from the root, and an area.
func (r *Repository) checked(file api.ChangedFile) (api.ChangedFile, error) {
	if err := api.OneOf(api.UnknownArea, file.Area, api.Areas); err != nil {
		return file, err
	}
	file.Area = cmp.Or(file.Area, api.Unstaged)
	var err error
	if file.Path, err = r.fromRoot(file.Path); err == nil && file.OldPath != "" {
		file.OldPath, err = r.fromRoot(file.OldPath)
	}
	return file, err
}

func (r *Repository) fromRoot(given string) (string, error) {
	name := given
	if filepath.IsAbs(name) {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil { // git gives the root without links
			name = filepath.Join(dir, filepath.Base(name))
		}
		name, _ = filepath.Rel(r.dir, name)
	}
	if name = path.Clean(filepath.ToSlash(name)); name == "." || !filepath.IsLocal(name) {
		return "", api.OutsideRepository.With(api.Args{Path: given})
	}
	return name, nil
}

// lines returns the text of a version as a diff shows it.
func (r *Repository) lines(ctx context.Context, v version) ([]string, error) {
	var content []byte
	var err error
	if v.in == "" {
		content, err = r.readFile(v.path, mostBytes)
	} else {
		content, err = r.run(ctx, "cat-file", "blob", v.in+v.path)
	}
	if err != nil {
		return nil, explain(v.path, err)
	}
	if isBinary(content) {
		return nil, api.FileNotText.With(api.Args{Path: v.path})
	}
	var lines []string
	for line := range strings.Lines(string(content)) {
		lines = append(lines, shown(line))
	}
	return lines, nil
}

var errNotFile = errors.New("not a regular file")

// readFile reads a link as git does, as the name of its target, and never leaves the repository.
func (r *Repository) readFile(name string, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(name)
		return []byte(target), err
	case !info.Mode().IsRegular():
		return nil, errNotFile
	case info.Size() > limit:
		return nil, errTooLarge
	}
	return root.ReadFile(name)
}

func explain(name string, err error) error {
	if _, explained := errors.AsType[*api.Problem](err); explained {
		return err
	} else if errors.Is(err, errTooLarge) {
		return api.FileTooLarge.With(api.Args{Path: name, Limit: mostMiB})
	}
	return api.FileUnreadable.With(api.Args{Path: name, Detail: cmp.Or(errors.Unwrap(err), err).Error()})
}

func isBinary(content []byte) bool {
	return bytes.IndexByte(content[:min(len(content), binaryProbe)], 0) >= 0
}

// shown returns a line without its ending or a byte order mark, as valid UTF-8 of bounded length.
func shown(line string) string {
	line = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\uFEFF")
	if len(line) > longestLine {
		return strings.ToValidUTF8(line[:longestLine], "") + "…"
	}
	return strings.ToValidUTF8(line, "\uFFFD")
}
