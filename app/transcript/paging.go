package transcript

import (
	"slices"
	"strings"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/engine/api"
)

// nearEdge is how many rows ahead of the reader another page is asked for.
const nearEdge = 20

// sought is the entry that a search led to.
type sought struct {
	entry string
	words []string
}

// Prepend puts a page above the others. What is on screen stays put.
func (v *View) Prepend(entries []api.Entry) {
	v.entries = slices.Concat(entries, v.entries)
	v.scroller.Prepend(len(entries))
	v.finder.search()
}

// Append puts a page below the others. What is on screen stays put.
func (v *View) Append(entries []api.Entry) {
	v.scroller.Stay()
	v.Apply(api.LogChange{From: len(v.entries), Entries: entries})
}

// NearEdges reports whether the reader is about to reach the first entry, and the last.
func (v *View) NearEdges() (first, last bool) {
	top, bottom := v.scroller.Shown()
	return top < nearEdge, bottom+nearEdge > len(v.entries)
}

// ShowEntry scrolls to an entry and marks the words of a query in it.
func (v *View) ShowEntry(id, query string) {
	row := slices.IndexFunc(v.entries, func(entry api.Entry) bool { return entry.ID == id })
	if row < 0 {
		return
	}
	v.sought, v.unfolded[id] = sought{id, strings.Fields(fold(query))}, true
	v.changedFrom(row)
	v.scroller.Reveal(row, func(sheet *text.Sheet) int {
		if marks := v.marks(row, sheet); len(marks) > 0 {
			return marks[0].From
		}
		return 0
	})
}

func (v *View) marks(row int, sheet *text.Sheet) []text.Mark {
	marks := v.finder.marks(row, sheet)
	if row < len(v.entries) && v.entries[row].ID == v.sought.entry {
		for _, word := range v.sought.words {
			for _, place := range places(word, sheet) {
				marks = append(marks, text.Mark{Range: place, Tint: theme.FoundNow})
			}
		}
	}
	return marks
}

func (v *View) goToLatest() {
	if v.OnLatest == nil || !v.OnLatest() {
		v.ShowLatest()
	}
}
