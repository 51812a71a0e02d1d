package transcript

import (
	"bytes"
	"cmp"
	"os"
	"slices"
)

// Place is what a transcript says of the folder that its conversation has moved to.
// A `cd` in a shell command is no move: it changes only where the next command runs.
type Place struct {
	// MovedTo is where the last move led. It is empty if there was none.
	MovedTo string
	// Worktree is set while the conversation is in a worktree of Claude's, which it entered from EnteredFrom.
	Worktree, EnteredFrom string
}

// Dir is the folder that the conversation is in, or empty if it has never moved.
func (p Place) Dir() string { return cmp.Or(p.Worktree, p.MovedTo) }

// placeRecord is one of the two kinds of record that tell of a move.
type placeRecord struct {
	Type     string `json:"type"`
	MovedTo  string `json:"relocatedCwd"`
	Worktree struct {
		Path        string `json:"worktreePath"`
		EnteredFrom string `json:"preEnterOriginalCwd"`
	} `json:"worktreeSession"`
}

// PlaceOf reads a transcript's Place. What cannot be read has none.
func PlaceOf(path string) (place Place) {
	// Claude repeats these records along with the titles, so the last of them are never far from the end.
	const reach = 8 * farEnd
	if info, err := os.Stat(path); err == nil {
		place.update(path, max(0, info.Size()-reach), info.Size())
	}
	return place
}

// update takes in the lines between two offsets.
func (p *Place) update(path string, from, end int64) {
	if from >= end {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var moved, bound bool
	for lines := []byte(nil); end > from && (!moved || !bound); {
		// One byte more, because a step drops all up to its first line break.
		if lines, end, err = linesBefore(file, end, min(end-from+1, shortestStep), lines); err != nil {
			return
		}
		for _, line := range slices.Backward(slices.Collect(bytes.Lines(lines))) {
			switch r := parsePlace(line); {
			case r.Type == "relocated" && !moved:
				p.MovedTo, moved = r.MovedTo, true
			case r.Type == "worktree-state" && !bound:
				p.Worktree, p.EnteredFrom, bound = r.Worktree.Path, r.Worktree.EnteredFrom, true
			}
		}
	}
}

func parsePlace(line []byte) (r placeRecord) {
	if bytes.HasPrefix(line, []byte(`{"type":"relocated"`)) || bytes.HasPrefix(line, []byte(`{"type":"worktree-state"`)) {
		_ = decodeLeniently(line, &r) // a corrupt one has no type
	}
	return r
}

// Whereabouts is Locate, and also gives the conversation's folder if its transcript has left path.
func Whereabouts(claudeDir, conversation, path string) (now, dir string) {
	if now = Locate(claudeDir, conversation, path); now != path {
		dir = PlaceOf(now).Dir()
	}
	return now, dir
}

// StartDir returns where to start Claude so that it goes on in Dir, or "" if there is no such folder.
// Claude goes back into a worktree of its own by itself, and takes the project's settings from where it was started.
func (p Place) StartDir() string {
	for _, dir := range []string{p.EnteredFrom, p.Dir()} {
		if exists(dir) {
			return dir
		}
	}
	return ""
}

// StartDir returns where to start Claude so that it goes on with this transcript in dir.
func StartDir(path, dir string) string {
	if place := PlaceOf(path); sameFile(place.Worktree, dir) {
		return place.StartDir()
	}
	return dir
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
