package api

import "strconv"

// Place returns the comment's path and lines, as in "cmd/main.go:12-14".
func (c Comment) Place() string {
	place := c.Path + ":" + strconv.Itoa(c.Line)
	if c.EndLine > c.Line {
		place += "-" + strconv.Itoa(c.EndLine)
	}
	return place
}
