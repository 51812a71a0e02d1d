package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"kaiwu/engine/api"
)

const (
	extension = ".jsonl"
	// Claude repeats the titles every few dozen kilobytes, but one long line can follow the last of them.
	nearEnd = 32 << 10
	farEnd  = 1 << 20
)

// File is a transcript in Claude's folder.
type File struct {
	ID   string
	Path string
	Stamp
}

// Files lists the lead's transcripts of every project. It goes on past a folder that it cannot read.
func Files(claudeDir string) (files []File, failures []*fs.PathError) {
	projects := filepath.Join(claudeDir, "projects")
	folders, err := listFolder(projects)
	found, errs := make([][]File, len(folders)), make([]error, len(folders))
	// Every search comes here, and most of its time is the system's.
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, folder := range folders {
		workers.Go(func() error {
			found[i], errs[i] = filesIn(filepath.Join(projects, folder.Name()))
			return nil
		})
	}
	_ = workers.Wait()
	for _, err := range append(errs, err) {
		if failure, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrPermission) {
			failures = append(failures, failure)
		}
	}
	return slices.Concat(found...), failures
}

func filesIn(dir string) (files []File, err error) {
	infos, err := listFolder(dir)
	for _, info := range infos {
		id, isTranscript := strings.CutSuffix(info.Name(), extension)
		if !isTranscript {
			continue
		}
		path := dir + string(filepath.Separator) + info.Name()
		var broken error
		if info.Mode()&fs.ModeSymlink != 0 {
			info, broken = os.Stat(path)
		}
		if broken == nil && info.Mode().IsRegular() {
			files = append(files, File{ID: id, Path: path, Stamp: StampOf(info)})
		}
	}
	return files, err
}

// listFolder is quicker than a Stat for each path.
func listFolder(dir string) ([]fs.FileInfo, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdir(0)
}

// About is what a list shows of a conversation.
type About struct {
	Dir     string
	Title   string
	Updated time.Time
	// Empty means that nothing was said: there are only notices and commands such as /clear.
	Empty bool
}

// labels are the fields that describe the conversation, not a step of it.
type labels struct {
	Dir       string `json:"cwd"`
	Custom    string `json:"customTitle"`
	Generated string `json:"aiTitle"`
	Timestamp string `json:"timestamp"`
}

// fill takes from line what is still missing.
func (l *labels) fill(line []byte) {
	var found labels
	if decodeLeniently(bytes.TrimPrefix(line, []byte("\uFEFF")), &found) == nil {
		*l = labels{
			cmp.Or(l.Dir, found.Dir), cmp.Or(l.Custom, found.Custom),
			cmp.Or(l.Generated, found.Generated), cmp.Or(l.Timestamp, found.Timestamp),
		}
	}
}

// Describe reads only the two ends of a transcript.
func Describe(f File) (About, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return About{}, err
	}
	defer file.Close()
	first, opening, err := readStart(file)
	if err != nil || opening == "" {
		return About{Dir: first.Dir, Updated: f.Time(), Empty: true}, err
	}
	last, err := readEnd(file, f.Size)
	title := cmp.Or(last.Custom, first.Custom, last.Generated, first.Generated, opening)
	updated, timeErr := time.Parse(time.RFC3339, last.Timestamp)
	if timeErr != nil {
		updated = f.Time()
	}
	return About{Dir: cmp.Or(first.Dir, last.Dir), Title: oneLine(title), Updated: updated}, err
}

// readStart reads up to the first thing that was said. A slash command counts only if Claude answered it.
func readStart(file *os.File) (found labels, opening string, err error) {
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, math.MaxInt)
	lines.Split(completeLines)
	var command, reply string
	for lines.Scan() {
		r, ok := parse(lines.Bytes())
		if !ok {
			continue
		}
		if found.Dir == "" {
			found.fill(lines.Bytes())
		}
		m := interpret(r)
		for _, row := range m.rows {
			switch {
			case row.Kind == api.NoticeEntry:
			case row.Kind != api.UserEntry && reply == "":
				reply = cmp.Or(row.Text, row.Tool.Name) // its prompt may be written after it
			case row.Kind != api.UserEntry:
				return found, cmp.Or(command, reply), nil
			case strings.HasPrefix(row.Text, "/") && !slices.ContainsFunc(m.events, isPrompt):
				command = row.Text
			case row.Text != "":
				return found, row.Text, nil
			}
		}
	}
	if reply != "" {
		opening = cmp.Or(command, reply)
	}
	return found, opening, lines.Err()
}

func isPrompt(event Event) bool { return event.Kind == Prompted }

func readEnd(file *os.File, end int64) (found labels, err error) {
	for _, size := range []int64{nearEnd, farEnd} {
		var lines []byte
		if lines, end, err = linesBefore(file, end, size, nil); err != nil {
			break
		}
		for _, line := range slices.Backward(slices.Collect(bytes.Lines(lines))) {
			if found.Timestamp == "" || len(line) < nearEnd && bytes.Contains(line, []byte(`Title"`)) {
				found.fill(line)
			}
		}
		if end == 0 || found.Timestamp != "" && found.Custom+found.Generated != "" {
			break
		}
	}
	return found, err
}
