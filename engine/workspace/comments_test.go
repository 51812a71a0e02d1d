package workspace

import (
	"os"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/workspace/draft"
)

func TestAnAnchorFollowsItsLineOrGivesUp(t *testing.T) {
	for _, c := range []struct {
		name, before string
		line         int
		after        string
		want         int
	}{
		{"lines above come", "a,b,c", 2, "x,y,a,b,c", 4},
		{"it moves away from its neighbours", "a,b,c,d", 2, "a,c,d,x,b", 5},
		{"it is indented", "a,b,c", 2, "if,\t a,\t b,\t c", 3},
		{"it is edited", "a,b,c", 2, "a,B,c", 0},
		{"a copy appears at its old place", "a,b,c", 2, "x,b,y,p,q,r,s,a,b,c", 9},
		{"one of several alike moves", "f1,x,},f2,y,},f3,z,}", 6, "f0,w,},f1,x,},f2,y,},f3,z,}", 9},
		{"one of several alike is deleted", "f1,x,},f2,y,},f3,z,}", 6, "f1,x,},f3,z,}", 0},
		{"all is alike", "a,a,a,a,a,a,a,a,a,a,a,a", 6, "a,a,a,a,a,a,a,a,a,a,a,a", 6},
		{"it is blank", "a,,b,,c", 4, "x,a,,b,,c", 5},
	} {
		anchor := anchorAt(strings.Split(c.before, ","), c.line, c.line)
		if got := locate(anchor, strings.Split(c.after, ",")); got != c.want {
			t.Errorf("%s: line %d, want %d", c.name, got, c.want)
		}
	}
}

func TestCommentsFollowEditsAndRenames(t *testing.T) {
	const rest = "four\nfive\nsix\nseven\neight\nnine\n"
	r := newRepo(t, "f", "one\nold\n```\n"+rest)
	r.write("f", "one\nnew\n```\n"+rest)
	r.git("add", "f")
	r.write("f", "top\r\none\r\nnew\r\n```\r\n"+rest)
	staged := api.ChangedFile{Area: api.Staged, Path: "f"}
	var drafts []draft.Comment
	for _, in := range []api.NewComment{
		{ChangedFile: staged, Line: 2, EndLine: 3, Text: "#range"},
		{ChangedFile: staged, Line: 2, Removed: true, Text: "#removed"},
		{ChangedFile: api.ChangedFile{Path: "./f"}, Line: 1, Text: "#top"},
	} {
		draft := must(r.open().Draft(t.Context(), in))
		draft.ID = in.Text
		drafts = append(drafts, draft)
	}
	places := func() (rows []string) {
		for _, c := range Place(t.Context(), r.dir, drafts) {
			rows = append(rows, c.Place()+map[bool]string{true: " outdated"}[c.Outdated])
		}
		return rows
	}
	same(t, places(), "f:3-4", "f:2", "f:1")
	same(t, r.diff(staged, drafts...)[:3], "1 1 one", "2 0 old#removed", "0 2 new#range")

	r.write("f", "one\nnew\n```\n"+rest)
	r.git("mv", "f", "g")
	same(t, places(), "g:2-3", "f:2", "f:1 outdated")
	same(t, strings.Split(transcript.CommentsText(Place(t.Context(), r.dir, drafts)), "\n\n")[1:],
		"1. g:2-3\n````\nnew\n```\n````\n#range",
		"2. f:2 (removed by the change; numbered as before it)\n```\nold\n```\n#removed",
		"3. f:1 (changed since the comment was written; shown and numbered as it was)\n```\ntop\n```\n#top")

	check(os.RemoveAll(r.dir))
	same(t, places(), "f:2-3 outdated", "f:2", "f:1 outdated")
}
