package text

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
)

// selection is text of one row that the user has dragged over.
type selection struct {
	row         int
	anchor, end int
	text        string
}

// selecting is the one scroller that has a selection. None takes the focus, which belongs in the composer.
var selecting *Scroller

// Selected returns the text that the user has selected, in whichever scroller.
func Selected() string {
	if selecting == nil {
		return ""
	}
	return selecting.selection.text
}

func (s selection) covers() Range { return Range{min(s.anchor, s.end), max(s.anchor, s.end)} }

func deselect() {
	if was := selecting; was != nil {
		selecting = nil
		was.Refresh()
	}
}

func (s *Scroller) beginSelection(at fyne.Position) {
	deselect()
	for i, row := range s.shown {
		if at.Y >= row.y && at.Y < row.y+row.sheet.Height {
			selecting, s.selection = s, selection{row: s.top + i, anchor: row.sheet.offsetAt(at.SubtractXY(0, row.y))}
		}
	}
}

func (s *Scroller) extendSelection(to fyne.Position) {
	at := s.selection.row - s.top
	if selecting != s || at < 0 || at >= len(s.shown) {
		return
	}
	row := s.shown[at]
	s.selection.end = row.sheet.offsetAt(to.SubtractXY(0, row.y))
	all, covered := row.sheet.Text(), s.selection.covers()
	s.selection.text = all[min(covered.From, len(all)):min(covered.To, len(all))]
	// Past an edge the view follows, as far as the row goes.
	if above := max(to.Y, row.y); above < 0 {
		s.ScrollBy(above)
	} else if below := min(to.Y, row.y+row.sheet.Height) - s.Size().Height; below > 0 {
		s.ScrollBy(below)
	} else {
		s.Refresh()
	}
}

func (s *Scroller) marks(row int, sheet *Sheet) (marks []Mark) {
	if s.Marks != nil {
		marks = s.Marks(row, sheet)
	}
	if selecting != s || s.selection.row != row {
		return marks
	}
	all, covered := sheet.Text(), s.selection.covers()
	if covered.To > len(all) || all[covered.From:covered.To] != s.selection.text { // the row holds something else now
		selecting = nil
		return marks
	}
	return append(marks, Mark{covered, theme.Selection})
}
