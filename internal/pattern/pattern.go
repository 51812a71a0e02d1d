// Package pattern compiles regular expressions at their first use. The kaiwu executable starts
// for every hook, and Claude waits for it, so no package may do such work at start-up.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that gives the compiled expression.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
