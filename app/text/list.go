package text

// Row fills the sheet of one row, and sets its Height.
type Row func(sheet *Sheet, width float32)

// List is a Scroller whose rows are all given at once. Only those on screen are laid out.
type List struct {
	Scroller *Scroller
	rows     []Row
}

// NewList returns a list with no rows.
func NewList() *List {
	l := &List{}
	l.Scroller = NewScroller(func(row int, width float32) *Sheet {
		sheet := &Sheet{}
		l.rows[row](sheet, width)
		return sheet
	})
	return l
}

// Set replaces the rows.
func (l *List) Set(rows []Row) {
	l.rows = rows
	l.Scroller.SetRows(len(rows), 0)
}
