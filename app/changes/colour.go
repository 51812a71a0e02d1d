package changes

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/engine/api"
)

const (
	// block is how many lines are coloured together, once one of them comes on screen.
	block = 200
	// longestEdit is the most lines that are compared one by one with those that replace them.
	longestEdit = 40
)

var tints = map[api.LineKind]theme.Color{api.AddedLine: theme.SuccessBorder, api.RemovedLine: theme.DangerBorder}

// spans returns a line in colour, or plain until its block has been coloured.
func (d *Diff) spans(index int) []text.Span {
	number, colours := index/block, d.colours
	coloured, begun := colours[number]
	if !begun {
		colours[number] = nil
		file, lines := d.file.Path, d.diff.Lines[number*block:min((number+1)*block, len(d.diff.Lines))]
		go func() {
			coloured := colour(file, lines)
			d.review.screen.Do(func() {
				colours[number] = coloured
				d.redraw(number * block)
			})
		}()
	}
	if coloured != nil && coloured[index%block] != nil {
		return coloured[index%block]
	}
	return []text.Span{text.Code.Of(cmp.Or(d.diff.Lines[index].Text, " "))}
}

// colour takes the old and the new side apart, since only each alone is source code.
func colour(file string, lines []api.DiffLine) [][]text.Span {
	coloured := make([][]text.Span, len(lines))
	for _, side := range []api.LineKind{api.RemovedLine, api.AddedLine} {
		var source []string
		var places []int
		for i, line := range lines {
			if line.Kind == side || line.Kind == api.ContextLine {
				source, places = append(source, line.Text), append(places, i)
			}
		}
		for i, spans := range markdown.ColourLines(file, source) {
			coloured[places[i]] = spans
		}
	}
	return coloured
}

// marks tints the words in which an edited line differs from its other version.
func (d *Diff) marks(row int, sheet *text.Sheet) []text.Mark {
	other := counterpart(d.diff.Lines, row-1)
	if other < 0 {
		return nil
	}
	line := d.diff.Lines[row-1]
	from, to := difference(line.Text, d.diff.Lines[other].Text)
	sign := signs[line.Kind].Text
	code := strings.Index(sheet.Text(), sign) + len(sign) + 1 // only numbers come before it, and a space after
	return []text.Mark{{Range: text.Range{From: code + from, To: code + to}, Tint: tints[line.Kind]}}
}

// counterpart returns the other version of a line, where as many lines were added as removed, and else -1.
func counterpart(lines []api.DiffLine, at int) int {
	run := func(from, by int, kind api.LineKind) (count int) {
		for i := from; i >= 0 && i < len(lines) && lines[i].Kind == kind && count <= longestEdit; i += by {
			count++
		}
		return count
	}
	if at < 0 || tints[lines[at].Kind] == theme.None {
		return -1
	}
	firstAdded, towards := at+run(at, 1, api.RemovedLine), 1
	if lines[at].Kind == api.AddedLine {
		firstAdded, towards = at+1-run(at, -1, api.AddedLine), -1
	}
	if count := run(firstAdded, 1, api.AddedLine); count <= longestEdit && count == run(firstAdded-1, -1, api.RemovedLine) && count > 0 {
		return at + towards*count
	}
	return -1
}

// difference returns the whole words of line between what it shares with other at each end. It is empty if they share little.
func difference(line, other string) (from, to int) {
	for from < min(len(line), len(other)) && line[from] == other[from] {
		from++
	}
	for midWord(line, from) || midWord(other, from) {
		from--
	}
	to, end := len(line), len(other)
	for min(to, end) > from && line[to-1] == other[end-1] {
		to, end = to-1, end-1
	}
	for midWord(line, to) || midWord(other, end) {
		to, end = to+1, end+1
	}
	if 3*(to-from) > 2*len(strings.TrimSpace(line)) {
		return 0, 0
	}
	return from, to
}

// midWord reports that a place is inside a character, or between two Latin letters or digits.
func midWord(line string, at int) bool {
	latin := func(b byte) bool { return b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) }
	return at > 0 && at < len(line) && (!utf8.RuneStart(line[at]) || (latin(line[at-1]) && latin(line[at])))
}
