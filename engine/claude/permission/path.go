package permission

import (
	"strings"
	"unicode"

	"kaiwu/internal/pattern"
)

var onDrive = pattern.Lazy(`^[A-Za-z]:[\\/]`)

// RulePath returns an absolute path as a rule names it: /srv/a as //srv/a, and C:\Users\a as //c/Users/a.
// It goes by the path's form. What is in neither form, such as a path on a network share, only gets its leading slashes.
func RulePath(path string) string {
	if onDrive().MatchString(path) {
		path = strings.ToLower(path[:1]) + strings.ReplaceAll(path[2:], `\`, "/")
	}
	return "//" + strings.TrimPrefix(path, "/")
}

// namesOneFile reports whether the RulePath of path matches that file and no other.
// Claude goes on asking about a Windows path that has no drive, whatever the rule.
func namesOneFile(path string) bool {
	absolute := onDrive().MatchString(path) || strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//")
	return absolute && !strings.ContainsAny(RulePath(path), `*?[\`) && !strings.ContainsFunc(path, unicode.IsControl)
}
