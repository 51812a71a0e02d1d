package history

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kaiwu/engine/api"
)

// A snippet has this many bytes before the first match, and from it on.
const (
	snippetLead = 48
	snippetRest = 192
	ellipsis    = "…"
)

// query is search text, folded. It is not safe for concurrent use.
type query struct {
	words  [][]byte
	phrase []byte
	hashes []uint32
	// caseless: no character of it has another case, as in Chinese, so the text needs no folding.
	caseless bool
	folded   []byte // reused for each chunk
}

func newQuery(text string) *query {
	q := &query{words: bytes.FieldsFunc(fold(nil, []byte(text)), isBlank)}
	q.phrase = bytes.Join(q.words, []byte(" "))
	q.caseless = !bytes.ContainsFunc(q.phrase, func(r rune) bool { return unicode.SimpleFold(r) != r })
	for _, word := range q.words {
		eachRun(word, func(hash uint32) { q.hashes = append(q.hashes, hash) })
	}
	return q
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

func (q *query) allIn(folded []byte) bool {
	return !slices.ContainsFunc(q.words, func(word []byte) bool { return !bytes.Contains(folded, word) })
}

// matches yields the messages of a chunk that hold every word, last first.
func (q *query) matches(text []byte, labels string) iter.Seq[api.Match] {
	return func(yield func(api.Match) bool) {
		all := text
		if !q.caseless {
			q.folded = fold(q.folded[:0], text)
			all = q.folded
		}
		if !q.allIn(all) {
			return
		}
		for end, labelEnd := len(text)-1, len(labels)-1; end >= 0 && labelEnd >= 0; {
			start := bytes.LastIndexByte(text[:end], separator[0]) + 1
			labelStart := strings.LastIndexByte(labels[:labelEnd], separator[0]) + 1
			if folded := all[start:end]; q.allIn(folded) {
				match := readLabel(labels[labelStart:labelEnd])
				match.Snippet, match.Marks = q.snippet(text[start:end], folded)
				if !yield(match) {
					return
				}
			}
			end, labelEnd = start-1, labelStart-1
		}
	}
}

// snippet shows the place where the words stand together, or else the first of them.
func (q *query) snippet(text, folded []byte) (string, []api.Span) {
	at := bytes.Index(folded, q.phrase)
	if at < 0 {
		at = bytes.Index(folded, q.words[0])
	}
	from, to := max(at-snippetLead, 0), min(at+max(snippetRest, len(q.phrase)), len(text))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	line := string(bytes.Join(bytes.FieldsFunc(text[from:to], isBlank), []byte(" ")))
	if from > 0 {
		line = ellipsis + line
	}
	if to < len(text) {
		line += ellipsis
	}
	return line, q.marks(fold(nil, []byte(line)))
}

func (q *query) marks(folded []byte) []api.Span {
	var marks []api.Span
	for at, first := range folded {
		for _, word := range q.words {
			switch last := len(marks) - 1; {
			case word[0] != first || !bytes.HasPrefix(folded[at:], word):
			case last >= 0 && marks[last].End >= at:
				marks[last].End = max(marks[last].End, at+len(word))
			default:
				marks = append(marks, api.Span{Start: at, End: at + len(word)})
			}
		}
	}
	return marks
}
