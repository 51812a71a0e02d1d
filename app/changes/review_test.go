package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/theme"
	"kaiwu/app/uitest"
	"kaiwu/engine/api"
)

// repository answers with one long diff.
type repository struct {
	Actions
	lines []api.DiffLine
	added []api.NewComment
}

func (*repository) ListChanges(_ api.Ref, then func(api.Changes, error)) {
	then(api.Changes{Files: []api.FileChange{{ChangedFile: api.ChangedFile{Area: api.Staged, Path: "src/big.go"}, Status: api.FileModified}}}, nil)
}
func (r *repository) ReadDiff(_ api.DiffRequest, then func(api.Diff, error)) {
	then(api.Diff{Lines: r.lines}, nil)
}
func (*repository) ListComments(_ api.Ref, then func([]api.Comment, error)) { then(nil, nil) }
func (r *repository) AddComment(comment api.NewComment, done func(error)) {
	r.added = append(r.added, comment)
	done(nil)
}

func TestALongDiffIsColouredOnlyWhereItIsRead(t *testing.T) {
	user, repo := uitest.New(t), &repository{lines: []api.DiffLine{{Kind: api.RemovedLine, Old: 7, Text: "gone"}}}
	for line := 1; line <= 50_000; line++ {
		repo.lines = append(repo.lines, api.DiffLine{Kind: api.AddedLine, New: line, Text: fmt.Sprintf("var v%d int", line)})
	}
	review := New(user.Screen, repo)
	review.OnChanged = user.Screen.Relayout
	review.Panel.Show()
	user.Open(container.NewGridWithColumns(2, review.Diff.Container, review.Panel.Container))
	review.ShowSession(api.Session{ID: "s"})
	user.Click("big.go")
	user.Click("gone")
	user.Type("keep it")
	user.Press(fyne.KeyReturn)
	if got := repo.added[0]; !got.Removed || got.Line != 7 || got.Area != api.Staged || got.Text != "keep it" {
		t.Fatalf("drafted %+v", got)
	}

	review.Jump(api.Comment{Path: "src/big.go", Line: 49_000, Snippet: "var v49100 int"}) // it has moved since
	user.See("v49100")
	user.Await("colour", func() bool {
		return slices.ContainsFunc(user.Texts(), func(text *canvas.Text) bool { return text.Color == theme.Keyword.Value() })
	})
	if marked, blocks := user.Tinted(theme.Found), len(review.Diff.colours); marked != 1 || blocks > 3 {
		t.Errorf("%d lines are marked, and %d blocks coloured", marked, blocks)
	}
	review.Jump(api.Comment{Path: "src/big.go", Line: 3, Snippet: "committed", Text: "old remark"})
	user.See("This line is not among", "old remark")
}

func TestOnlyTheEditedWordsOfALineAreMarked(t *testing.T) {
	kinds := map[byte]api.LineKind{' ': api.ContextLine, '-': api.RemovedLine, '+': api.AddedLine}
	for diff, want := range map[string][]string{
		" a\n-x := count(1)\n-say 你好 now\n+x := counted(1)\n+say 你们 now": {"count", "好", "counted", "们"},
		"-wholly\n+other":                   {"", ""},
		"-one line\n+one of\n+two lines\n ": nil,
	} {
		var lines []api.DiffLine
		for line := range strings.SplitSeq(diff, "\n") {
			lines = append(lines, api.DiffLine{Kind: kinds[line[0]], Text: line[1:]})
		}
		var got []string
		for i, line := range lines {
			if other := counterpart(lines, i); other >= 0 {
				from, to := difference(line.Text, lines[other].Text)
				got = append(got, line.Text[from:to])
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %q, %q is marked", diff, got)
		}
	}
}
