package transcript

import (
	"os"
	"path/filepath"
	"slices"

	"kaiwu/engine/api"
)

// Find returns the transcript of a conversation, or "". The folder's name cannot be worked out
// from the project's path, because Claude shortens it.
func Find(claudeDir, conversation string) string {
	if filepath.Base(conversation) != conversation {
		return ""
	}
	projects := filepath.Join(claudeDir, "projects")
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), conversation+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// Resumable reports whether anything was said in the transcript. Claude refuses to resume one that has only notices.
func Resumable(path string) bool {
	// Notices never add up to this much, and a large transcript should not be read just for this.
	const surelyMore = 1 << 20
	info, err := os.Stat(path)
	if err != nil || info.Size() > surelyMore {
		return err == nil
	}
	reader := NewReader(path)
	_, _ = reader.Read() // what could be read decides
	return slices.ContainsFunc(reader.Entries(), func(entry api.Entry) bool {
		return entry.Kind != api.NoticeEntry || entry.Notice.Code == api.NoticeCompacted
	})
}
