package markdown

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2/lexers"

	"kaiwu/app/text"
)

// ColourLines colours consecutive lines of a file, or returns nil if it cannot. It is slow, so not for the UI thread.
func ColourLines(file string, lines []string) [][]text.Span {
	lexer, code := lexers.Match(path.Base(file)), strings.Join(lines, "\n")+"\n"
	if lexer == nil || len(code) > longestColoured {
		return nil
	}
	coloured := [][]text.Span{nil}
	for _, span := range highlight(snippet{lexer.Config().Name, code}) {
		for i, piece := range strings.Split(span.Text, "\n") {
			if i > 0 {
				coloured = append(coloured, nil)
			}
			if last := len(coloured) - 1; piece != "" {
				coloured[last] = append(coloured[last], span.Of(piece))
			}
		}
	}
	if len(coloured) <= len(lines) {
		return nil
	}
	return coloured[:len(lines)]
}
