package workspace

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/workspace/draft"
)

var diffOptions = []string{
	"diff", "--no-ext-diff", "--no-textconv", skipSubmodules, "--submodule=short", "--no-color", "--find-renames",
}

// Diff returns lines of one file's diff, with the drafts that are on them.
func (r *Repository) Diff(ctx context.Context, request api.DiffRequest, drafts []draft.Comment) (api.Diff, error) {
	file, err := r.checked(request.ChangedFile)
	if err != nil {
		return api.Diff{}, err
	}
	patch, err := r.patch(ctx, file)
	if err != nil {
		return api.Diff{}, explain(file.Path, err)
	}
	diff := readPatch(patch)
	r.markComments(ctx, file, diff.Lines, drafts)
	diff.Total, diff.Revision = len(diff.Lines), strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(patch))), 16)
	diff.Lines = diff.Lines[min(max(request.From, 0), diff.Total):]
	if request.Count > 0 {
		diff.Lines = diff.Lines[:min(request.Count, len(diff.Lines))]
	}
	return diff, nil
}

func (r *Repository) patch(ctx context.Context, file api.ChangedFile) (string, error) {
	args := append(slices.Clone(diffOptions), "--unified=3")
	switch file.Area {
	case api.Untracked:
		content, err := r.readFile(file.Path, mostBytes)
		if errors.Is(err, errNotFile) { // a repository of its own
			return "", nil
		}
		return patchAdding(content), err
	case api.Staged:
		args = append(args, "--cached")
	case api.Conflicted:
		args = append(args, "HEAD")
	}
	if args = append(args, "--", file.Path); file.OldPath != "" {
		args = append(args, file.OldPath)
	}
	patch, err := r.run(ctx, args...)
	return string(patch), err
}

const binaryNotice = "Binary files "

// patchAdding returns what git would say of a new file.
func patchAdding(content []byte) string {
	if len(content) == 0 {
		return ""
	} else if isBinary(content) {
		return binaryNotice
	}
	text, ended := strings.CutSuffix(string(content), "\n")
	patch := fmt.Sprintf("@@ -0,0 +1,%d @@\n+%s\n", strings.Count(text, "\n")+1, strings.ReplaceAll(text, "\n", "\n+"))
	if !ended {
		patch += `\`
	}
	return patch
}

func readPatch(patch string) api.Diff {
	diff := api.Diff{Lines: make([]api.DiffLine, 0, strings.Count(patch, "\n"))}
	var before, after int
	inHunk := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "@@ "):
			inHunk, before, after = true, numberAfter(line, " -"), numberAfter(line, " +")
			diff.Lines = append(diff.Lines, api.DiffLine{Kind: api.HunkLine, Text: shown(line)})
		case !inHunk, strings.HasPrefix(line, "diff "): // a file that became a link has two patches
			inHunk, diff.Binary = false, diff.Binary || strings.HasPrefix(line, binaryNotice)
		case line[0] == '\\':
			diff.Lines[len(diff.Lines)-1].NoNewline = true
		case line[0] == '+':
			diff.Lines = append(diff.Lines, api.DiffLine{Kind: api.AddedLine, New: after, Text: shown(line[1:])})
			after++
		case line[0] == '-':
			diff.Lines = append(diff.Lines, api.DiffLine{Kind: api.RemovedLine, Old: before, Text: shown(line[1:])})
			before++
		default:
			diff.Lines = append(diff.Lines, api.DiffLine{Kind: api.ContextLine, Old: before, New: after, Text: shown(line[1:])})
			before, after = before+1, after+1
		}
	}
	return diff
}

func numberAfter(header, sign string) int {
	_, rest, _ := strings.Cut(header, sign)
	rest, _, _ = strings.Cut(rest, " ")
	rest, _, _ = strings.Cut(rest, ",")
	number, _ := strconv.Atoi(rest)
	return number
}
