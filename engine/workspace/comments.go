package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/workspace/draft"
)

// Draft anchors a new comment. It has no id yet.
func (r *Repository) Draft(ctx context.Context, in api.NewComment) (draft.Comment, error) {
	file, err := r.checked(in.ChangedFile)
	if err != nil {
		return draft.Comment{}, err
	}
	before, side := sides(file)
	if in.Removed {
		side = before
	}
	lines, err := r.lines(ctx, side)
	if err != nil {
		return draft.Comment{}, err
	}
	first, last := min(in.Line, cmp.Or(in.EndLine, in.Line)), max(in.Line, in.EndLine)
	for _, line := range []int{first, last} {
		if line < 1 || line > len(lines) {
			return draft.Comment{}, api.NoSuchLine.With(api.Args{Path: file.Path, Line: line, Count: len(lines)})
		}
	}
	return draft.Comment{
		Path: file.Path, Removed: in.Removed, Anchor: anchorAt(lines, first, last), Text: in.Text, Created: time.Now().Round(0),
	}, nil
}

// Place returns each draft where its lines are now in the folder dir. If that is gone, they are all outdated.
func Place(ctx context.Context, dir string, drafts []draft.Comment) []api.Comment {
	comments := make([]api.Comment, len(drafts))
	find := finder(ctx, dir)
	for i, draft := range drafts {
		c := api.Comment{
			ID: draft.ID, Path: draft.Path, Line: draft.Anchor.Line, Removed: draft.Removed,
			Snippet: strings.Join(draft.Anchor.Lines, "\n"), Text: draft.Text, Created: draft.Created,
		}
		if !draft.Removed {
			path, lines := find(draft.Path)
			line := locate(draft.Anchor, lines)
			if c.Outdated = line == 0; !c.Outdated {
				c.Path, c.Line, c.Snippet = path, line, strings.Join(lines[line-1:line-1+len(draft.Anchor.Lines)], "\n")
			}
		}
		c.EndLine = c.Line + len(draft.Anchor.Lines) - 1
		comments[i] = c
	}
	return comments
}

// finder returns a function that gives a file's present path and lines, after a rename that git knows of too.
func finder(ctx context.Context, dir string) func(path string) (string, []string) {
	open := sync.OnceValues(func() (*Repository, error) { return Open(ctx, dir) })
	read := map[string][]string{}
	var changes []api.FileChange
	return func(path string) (string, []string) {
		r, err := open()
		if err != nil {
			return path, nil
		}
		linesOf := func(path string) []string {
			if _, known := read[path]; !known {
				read[path], _ = r.lines(ctx, version{path: path}) // a file that cannot be read has no lines to be on
			}
			return read[path]
		}
		if linesOf(path) == nil {
			if changes == nil {
				changes, _ = r.status(ctx, "--untracked-files=no")
			}
			if i := slices.IndexFunc(changes, func(f api.FileChange) bool { return f.OldPath == path }); i >= 0 {
				path = changes[i].Path
			}
		}
		return path, linesOf(path)
	}
}

// markComments finds the drafts in the two versions that a diff compares, which need not be the one on disk.
func (r *Repository) markComments(ctx context.Context, file api.ChangedFile, lines []api.DiffLine, drafts []draft.Comment) {
	read := func(v version) func() []string {
		return sync.OnceValue(func() []string {
			text, _ := r.lines(ctx, v) // a new file has no version before
			return text
		})
	}
	old, present := sides(file)
	before, after := read(old), read(present)
	for _, draft := range drafts {
		if draft.Path != file.Path && draft.Path != file.OldPath {
			continue
		}
		text, number := after, func(line api.DiffLine) int { return line.New }
		if draft.Removed {
			text, number = before, func(line api.DiffLine) int { return line.Old }
		}
		if at := locate(draft.Anchor, text()); at > 0 {
			if i := slices.IndexFunc(lines, func(line api.DiffLine) bool { return number(line) == at }); i >= 0 {
				lines[i].Comments = append(lines[i].Comments, draft.ID)
			}
		}
	}
}
