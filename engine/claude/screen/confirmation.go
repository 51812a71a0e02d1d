package screen

import (
	"strings"

	"kaiwu/internal/pattern"
)

var onlyConfirms = pattern.Lazy(`(?i)^enter to confirm · esc to \w+$`)

// EndsWithAChoice reports whether a dialog is one question, which choosing an option settles. The screens of commands
// such as /mcp and /login are not: their rows may be headings, and Enter leads on to further screens.
func (d *Dialog) EndsWithAChoice() bool {
	switch d.Kind {
	case Trust, Resume, Confirm:
		return true
	case Other:
		return len(d.Options) > 0 && !d.Scrolls && !d.Checklist && onlyConfirms().MatchString(d.Hints)
	default:
		return false
	}
}

// Name returns the title without the tabs that follow it on the same row.
func (d *Dialog) Name() string {
	name, _, _ := strings.Cut(d.Title, "  ")
	return name
}
