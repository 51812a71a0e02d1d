package api

import (
	"regexp"
	"strings"
	"testing"
)

func TestIDsSpellNoWord(t *testing.T) {
	wordLike := regexp.MustCompile(`[a-z]{2}|[aeiouy01345]`)
	seen := map[string]bool{}
	for range 1000 {
		for _, prefix := range []string{"", "c"} {
			id := NewID(prefix, 5)
			if seen[id] = true; len(id) != 5 || !strings.HasPrefix(id, prefix) || wordLike.MatchString(id) {
				t.Fatalf("an id is %q", id)
			}
		}
	}
	if len(seen) < 1800 {
		t.Errorf("only %d of 2000 ids differ", len(seen))
	}
}
