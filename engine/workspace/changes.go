package workspace

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"kaiwu/engine/api"
)

// A folder of dependencies that nobody told git to ignore must not stall the list.
const (
	mostUntracked   = 5000
	mostCountedSize = mostBytes
)

// Changes lists the staged, unstaged and new files.
func (r *Repository) Changes(ctx context.Context) (api.Changes, error) {
	changes := api.Changes{Root: r.dir}
	var staged, unstaged map[string]api.FileChange
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { changes.Files, err = r.status(ctx, "--untracked-files=all"); return err })
	group.Go(func() (err error) { changes.Branch, err = Branch(ctx, r.dir); return err })
	group.Go(func() (err error) { staged, err = r.counts(ctx, "--cached"); return err })
	group.Go(func() (err error) { unstaged, err = r.counts(ctx); return err })
	if err := group.Wait(); err != nil {
		return api.Changes{}, err
	}
	slices.SortStableFunc(changes.Files, func(a, b api.FileChange) int {
		return slices.Index(api.Areas, a.Area) - slices.Index(api.Areas, b.Area)
	})
	if first := slices.IndexFunc(changes.Files, func(f api.FileChange) bool { return f.Area == api.Untracked }); first >= 0 {
		changes.Omitted = max(len(changes.Files)-first-mostUntracked, 0)
		changes.Files = changes.Files[:len(changes.Files)-changes.Omitted]
	}
	budget := int64(mostCountedSize)
	for i := range changes.Files {
		file, counted := &changes.Files[i], api.FileChange{Uncounted: true}
		switch file.Area {
		case api.Staged:
			counted = staged[file.Path]
		case api.Unstaged:
			counted = unstaged[file.Path]
		case api.Untracked:
			if content, err := r.readFile(file.Path, budget); err == nil {
				budget -= int64(len(content))
				counted = countNew(content)
			}
		}
		file.Added, file.Removed, file.Binary, file.Uncounted = counted.Added, counted.Removed, counted.Binary, counted.Uncounted
	}
	return changes, nil
}

func countNew(content []byte) api.FileChange {
	if isBinary(content) {
		return api.FileChange{Binary: true}
	}
	var change api.FileChange
	for range bytes.Lines(content) {
		change.Added++
	}
	return change
}

// ignored is the area of the files that status lists when it is asked for those that git ignores.
const ignored api.Area = "ignored"

// status reads `git status --porcelain`, whose records are "XY PATH", and after a rename the old path.
func (r *Repository) status(ctx context.Context, options ...string) ([]api.FileChange, error) {
	output, err := r.run(ctx, append([]string{"status", "--porcelain", "-z", "--renames", "--find-renames", skipSubmodules}, options...)...)
	files := []api.FileChange{}
	for records := strings.Split(string(output), "\x00"); len(records) > 1; records = records[1:] {
		code, path, oldPath := records[0][:2], records[0][3:], ""
		if strings.ContainsAny(code, "RC") {
			oldPath, records = records[1], records[1:]
		}
		add := func(area api.Area, letter byte) {
			file := api.FileChange{ChangedFile: api.ChangedFile{Area: area, Path: path}, Status: statusOf(letter)}
			if letter == 'R' {
				file.OldPath = oldPath
			}
			if letter != ' ' {
				files = append(files, file)
			}
		}
		switch {
		case code == "??":
			add(api.Untracked, 'A')
		case code == "!!":
			add(ignored, 'A')
		case strings.Contains(code, "U"), code == "AA", code == "DD":
			add(api.Conflicted, 'M')
		default:
			add(api.Staged, code[0])
			add(api.Unstaged, code[1])
		}
	}
	return files, err
}

func statusOf(letter byte) api.FileStatus {
	return cmp.Or(map[byte]api.FileStatus{
		'A': api.FileAdded, 'C': api.FileAdded, 'D': api.FileDeleted, 'R': api.FileRenamed,
	}[letter], api.FileModified)
}

// counts reads `git diff --numstat`, whose records are "ADDED\tREMOVED\tPATH". After a rename, both paths follow instead.
func (r *Repository) counts(ctx context.Context, options ...string) (map[string]api.FileChange, error) {
	output, err := r.run(ctx, slices.Concat(diffOptions, []string{"--numstat", "-z"}, options)...)
	counts := map[string]api.FileChange{}
	for records := strings.Split(string(output), "\x00"); len(records) > 1; records = records[1:] {
		added, rest, _ := strings.Cut(records[0], "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if path == "" && len(records) > 3 {
			path, records = records[2], records[2:]
		}
		change := api.FileChange{Binary: added == "-"}
		change.Added, _ = strconv.Atoi(added)
		change.Removed, _ = strconv.Atoi(removed)
		counts[path] = change
	}
	return counts, err
}
