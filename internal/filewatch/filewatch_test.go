package filewatch

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const missing = "(missing)"

// follower reads its file only when told of a change, as the package's users do.
type follower struct {
	t    *testing.T
	read chan string
	stop func()
}

func follow(t *testing.T, h *hub, path string) follower {
	t.Helper()
	read := make(chan string, 1000)
	stop, err := h.watch(path, func() {
		content, err := os.ReadFile(path)
		if err != nil {
			content = []byte(missing)
		}
		read <- string(content)
	})
	must(t, err)
	t.Cleanup(stop)
	return follower{t, read, stop}
}

func (f follower) sees(want string) {
	f.t.Helper()
	for deadline := time.After(20 * time.Second); ; {
		select {
		case got := <-f.read:
			if got == want {
				return
			}
		case <-deadline:
			f.t.Fatalf("never told of %q", want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func bothWays(t *testing.T, test func(t *testing.T, h *hub, dir string)) {
	t.Run("watching the folder", func(t *testing.T) { test(t, &hub{}, t.TempDir()) })
	t.Run("watching the file", func(t *testing.T) { test(t, &hub{watchFiles: true}, t.TempDir()) })
}

func TestFollowsAFileThroughItsLife(t *testing.T) {
	bothWays(t, func(t *testing.T, h *hub, dir string) {
		path := filepath.Join(dir, "项目", "deep", "file")
		f := follow(t, h, path)
		for round := range 20 {
			n := strconv.Itoa(round)
			write(t, path, "created"+n)
			f.sees("created" + n)
			write(t, path+".new", "replaced"+n)
			must(t, os.Rename(path+".new", path))
			f.sees("replaced" + n)
			write(t, path, "written"+n)
			f.sees("written" + n)
			must(t, os.RemoveAll(filepath.Join(dir, "项目")))
			f.sees(missing)
		}
	})
}

func TestStoppingOneWatchLeavesItsNeighbours(t *testing.T) {
	bothWays(t, func(t *testing.T, h *hub, dir string) {
		path := filepath.Join(dir, "file")
		stopped, kept := follow(t, h, path), follow(t, h, path)
		stopped.stop()
		write(t, path, "one")
		kept.sees("one")
		if len(stopped.read) != 0 {
			t.Error("a stopped watch was called")
		}
	})
}

func TestOtherFilesOfTheFolderAreIgnored(t *testing.T) {
	bothWays(t, func(t *testing.T, h *hub, dir string) {
		quiet, busy := follow(t, h, filepath.Join(dir, "quiet")), follow(t, h, filepath.Join(dir, "busy"))
		write(t, filepath.Join(dir, "busy"), "one")
		busy.sees("one")
		if len(quiet.read) != 0 {
			t.Error("told of another file's change")
		}
	})
}

func TestOneFolderUnderTwoNames(t *testing.T) {
	bothWays(t, func(t *testing.T, h *hub, dir string) {
		link := filepath.Join(t.TempDir(), "link")
		must(t, os.Symlink(dir, link))
		direct, linked := follow(t, h, filepath.Join(dir, "file")), follow(t, h, filepath.Join(link, "file"))
		write(t, filepath.Join(dir, "file"), "one")
		direct.sees("one")
		linked.sees("one")
	})
}

func TestAPathThroughAFileIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	write(t, file, "")
	if stop, err := Watch(filepath.Join(file, "folder", "inner"), func() {}); err == nil {
		stop()
		t.Error("watched a path that cannot exist")
	}
}
