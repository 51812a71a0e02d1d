package transcript

import (
	"errors"
	"io/fs"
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

// Locate returns where the transcript that was last seen at path is now, or "".
func Locate(claudeDir, conversation, path string) string {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return path
	}
	return Find(claudeDir, conversation)
}

// Resumable reports whether anything was said in the transcript. Claude refuses to resume one that has only notices.
func Resumable(path string) bool {
	// Notices never add up to this much, and a large transcript should not be read just for this.
	const surelyMore = 1 << 20
	info, err := os.Stat(path)
	if err != nil || info.Size() > surelyMore {
		return err == nil
	}
	entries, _ := History(path) // what could be read decides
	return Said(entries)
}

// History returns the conversation in a transcript, which need not exist.
func History(path string) ([]api.Entry, error) {
	reader := NewReader(path)
	_, err := reader.Read()
	return reader.Entries(), err
}

// Said is Resumable for a conversation that has been read.
func Said(entries []api.Entry) bool {
	return slices.ContainsFunc(entries, func(entry api.Entry) bool {
		return entry.Kind != api.NoticeEntry || entry.Notice.Code == api.NoticeCompacted
	})
}
