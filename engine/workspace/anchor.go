package workspace

import (
	"slices"
	"strings"

	"kaiwu/engine/workspace/draft"
)

// contextLines is how many neighbours an anchor keeps on each side.
const contextLines = 4

// anchorAt returns the anchor of lines first to last, which count from 1.
func anchorAt(file []string, first, last int) draft.Anchor {
	a := draft.Anchor{Line: first, Lines: slices.Clone(file[first-1 : last])}
	a.Before, a.After = neighbours(file, first-1, last)
	for _, at := range occurrences(a, file) {
		if at != first-1 {
			a.Needs = max(a.Needs, agreement(a, file, at)+1)
		}
	}
	// Where even the neighbours are the same, only the distance can tell.
	a.Needs = min(a.Needs, len(a.Before)+len(a.After))
	return a
}

// locate returns the line at which the anchored lines begin now, or 0 if they are gone or cannot be told from others.
// Indentation may have changed.
func locate(a draft.Anchor, file []string) int {
	line, best := 0, a.Needs-1
	distance := func(to int) int { return max(to-a.Line, a.Line-to) }
	for _, at := range occurrences(a, file) {
		score := agreement(a, file, at)
		if score > best || score == best && line > 0 && distance(at+1) < distance(line) {
			line, best = at+1, score
		}
	}
	return line
}

func occurrences(a draft.Anchor, file []string) (places []int) {
	for at := 0; at+len(a.Lines) <= len(file); at++ {
		if slices.EqualFunc(a.Lines, file[at:at+len(a.Lines)], alike) {
			places = append(places, at)
		}
	}
	return places
}

// agreement counts the anchor's neighbours that are still near, on their side, if its lines begin at this index.
// One side alone counts for nothing: when a function is deleted, the brace of the one above gets its lower neighbours.
func agreement(a draft.Anchor, file []string, at int) int {
	before, after := neighbours(file, at, at+len(a.Lines))
	above, below := common(a.Before, before), common(a.After, after)
	if 2*above < len(a.Before) || 2*below < len(a.After) {
		return 0
	}
	return above + below
}

func common(kept, now []string) (count int) {
	for _, line := range kept {
		if i := slices.Index(now, line); i >= 0 {
			count, now = count+1, now[i+1:]
		}
	}
	return count
}

// neighbours returns the lines around file[from:to] that are not blank, nearest first.
func neighbours(file []string, from, to int) (before, after []string) {
	collect := func(at, step int) (lines []string) {
		for ; at >= 0 && at < len(file) && len(lines) < contextLines; at += step {
			if line := strings.TrimSpace(file[at]); line != "" {
				lines = append(lines, line)
			}
		}
		return lines
	}
	return collect(from-1, -1), collect(to, 1)
}

func alike(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
