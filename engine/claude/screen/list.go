package screen

import (
	"slices"
	"strconv"
	"strings"
)

const (
	focusMark = "❯ "
	markWidth = 2
)

// list is a dialog's options, which stand in the rows from to to.
type list struct {
	options                      []Option
	focus, from, to              int
	numbered, checklist, scrolls bool
}

// item is a row of a list, taken apart: ❯ 2. [✔] text
type item struct {
	row
	focused, arrow bool
	// column is where what follows the focus mark or scroll arrow begins.
	column int
	number int // 0 if there is none
	words  string
}

func itemOf(r row) item {
	it := item{row: r, column: r.indent, words: r.body()}
	for _, mark := range []string{focusMark, "↑ ", "↓ "} {
		if rest, found := strings.CutPrefix(r.body(), mark); found {
			it.focused, it.arrow = mark == focusMark, mark != focusMark
			it.words = strings.TrimLeft(rest, " ")
			it.column += markWidth + len(rest) - len(it.words)
		}
	}
	if digits, rest, found := strings.Cut(it.words, ". "); found {
		if number, err := strconv.Atoi(digits); err == nil && number > 0 {
			it.number, it.words = number, strings.TrimLeft(rest, " ")
		}
	}
	return it
}

func (r row) focused() bool  { return strings.HasPrefix(r.body(), focusMark) }
func (r row) numbered() bool { return itemOf(r).number > 0 }

// more reports a row such as "↓ 3 more" or "… +2 models".
func (it item) more() bool {
	return it.arrow && it.number == 0 && strings.HasSuffix(it.words, " more") || strings.HasPrefix(it.words, "… +")
}

// readList reads the list that body[anchor] is part of. It has no options unless they can be told apart.
func readList(body rows, anchor, cols int) list {
	unread := list{focus: -1, from: len(body), to: len(body)}
	// Under a search field, keys filter the list.
	if anchor < 0 || slices.ContainsFunc(body, func(r row) bool { return strings.Contains(r.text, "⌕") }) {
		return unread
	}
	items := make([]item, len(body))
	for y, r := range body {
		items[y] = itemOf(r)
	}
	column := items[anchor].column
	if items[anchor].focused {
		column = items[anchor].indent + markWidth
	}
	l := list{focus: -1}
	if l.from, l.numbered = firstNumbered(items, anchor, column); l.numbered {
		l.to = l.readNumbered(items, column, cols)
	} else {
		l.readPlain(items, anchor, column, cols)
	}
	if len(l.options) < 2 && !l.scrolls || items[anchor].focused && l.focus < 0 {
		return unread
	}
	return l
}

// firstNumbered counts down from the anchor to the first option on the screen.
func firstNumbered(items []item, anchor, column int) (first int, found bool) {
	want := 0
	for y := anchor; y >= 0; y-- {
		it := items[y]
		switch {
		case it.startsOption(column) && (!found || it.number == want):
			first, found, want = y, true, it.number-1
			if want == 0 {
				return first, true
			}
		case it.divider():
		case it.blank() && !found, !it.blank() && it.column < column:
			return first, found
		}
	}
	return first, found
}

// startsOption allows for the padding of one-digit numbers in a list of ten or more.
func (it item) startsOption(column int) bool {
	return it.number > 0 && (it.column == column || it.column == column+1)
}

func (l *list) readNumbered(items []item, column, cols int) (end int) {
	want := items[l.from].number
	l.scrolls = want > 1
	end = l.from
	for y := l.from; y < len(items); y++ {
		it := items[y]
		switch {
		case it.blank() || it.divider():
			continue
		case it.startsOption(column) && it.number == want:
			l.add(it)
			want++
		case it.more():
			l.scrolls = true
		case y != end || it.column < column || it.arrow:
			return end
		case l.checklist && it.column == column+len("1. ") && !it.faint():
			l.add(it) // the button under a checklist
		default:
			l.extend(items[y-1], it, cols)
		}
		end = y + 1
	}
	return end
}

// readPlain reads a list with no numbers: one block of rows, clear of any other at its indent.
func (l *list) readPlain(items []item, anchor, column, cols int) {
	inside := func(y int) bool { return y >= 0 && y < len(items) && !items[y].blank() && items[y].column >= column }
	for l.from = anchor; inside(l.from - 1); {
		l.from--
	}
	for l.to = anchor + 1; inside(l.to); {
		l.to++
	}
	if inside(l.from-2) && items[l.from-1].blank() || inside(l.to+1) && items[l.to].blank() {
		return
	}
	for y := l.from; y < l.to; y++ {
		switch it := items[y]; {
		case it.more():
			l.scrolls = true
		case len(l.options) == 0, it.focused, strings.HasPrefix(it.words, "["),
			!it.faint() && !wraps(items[y-1].width(), it.words, cols-(column-markWidth)):
			l.add(it)
		default:
			l.extend(items[y-1], it, cols)
		}
	}
}

func (l *list) add(it item) {
	if it.focused {
		l.focus = len(l.options)
	}
	l.scrolls = l.scrolls || it.arrow
	var option Option
	words := it.words
	for _, box := range []string{"[✔] ", "[✓] ", "[ ] "} {
		if rest, found := strings.CutPrefix(words, box); found {
			words, option.Current, l.checklist = rest, box != "[ ] ", true
		}
	}
	label, detail, _ := strings.Cut(words, "  ")
	option.Label, option.Detail = strings.Trim(label, "✔ "), strings.TrimSpace(detail)
	option.Current = option.Current || strings.Contains(label, "✔")
	l.options = append(l.options, option)
}

// extend adds a row to the last option: the rest of a wrapped label, or a description.
func (l *list) extend(above, it item, cols int) {
	option := &l.options[len(l.options)-1]
	text := it.body()
	label := option.Detail == "" && wraps(above.width(), text, cols-boxMargin) && (!it.faint() || above.endsFaint())
	if label {
		option.Label += " " + text
	} else {
		option.Detail = strings.TrimSpace(option.Detail + " " + text)
	}
}
