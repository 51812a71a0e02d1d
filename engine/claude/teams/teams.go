// Package teams reads what Claude Code keeps on disk about agent teams.
package teams

import (
	"os"
	"path/filepath"
)

// Any reports whether some Claude with this folder may have a team. With teams on, one exists from the start.
func Any(claudeDir string) bool {
	found, _ := os.ReadDir(filepath.Join(claudeDir, "teams"))
	return len(found) > 0
}
