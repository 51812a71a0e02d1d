package history

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

// listing is the conversations of one Claude folder, as of the last look.
type listing struct {
	// all is in the order of the files, and said has those in which something was said, newest first.
	all, said []*Conversation
}

// refresh returns the listing as it is now, and what could not be read.
func (l listing) refresh(claudeDir string) (now listing, skipped []api.Problem) {
	files, failures := transcript.Files(claudeDir)
	for _, failure := range failures {
		skipped = append(skipped, *unreadable(failure.Path, failure))
	}
	if slices.EqualFunc(l.all, files, func(c *Conversation, file transcript.File) bool { return c.File == file }) {
		return l, skipped
	}
	before := make(map[transcript.File]*Conversation, len(l.all))
	for _, c := range l.all {
		before[c.File] = c
	}
	for _, file := range files {
		c := before[file]
		if c == nil {
			about, err := transcript.Describe(file)
			if err != nil {
				if !errors.Is(err, fs.ErrNotExist) {
					skipped = append(skipped, *unreadable(file.Path, err))
				}
				continue
			}
			c = &Conversation{file, about, claudeDir}
		}
		if now.all = append(now.all, c); !c.Empty {
			now.said = append(now.said, c)
		}
	}
	now.said = newestOfEach(now.said)
	return now, skipped
}

// newestOfEach sorts the newest first. A copied or linked folder holds the same conversations again, which it leaves out.
func newestOfEach(conversations []*Conversation) []*Conversation {
	slices.SortFunc(conversations, func(a, b *Conversation) int {
		if order := b.Updated.Compare(a.Updated); order != 0 {
			return order
		}
		return strings.Compare(a.Path, b.Path)
	})
	seen := make(map[string]bool, len(conversations))
	return slices.DeleteFunc(conversations, func(c *Conversation) bool {
		again := seen[c.ID]
		seen[c.ID] = true
		return again
	})
}
