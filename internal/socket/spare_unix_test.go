//go:build !windows

package socket

import (
	"os"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keptSocket(t *testing.T) (path string) {
	root, err := os.MkdirTemp("/tmp", "kaiwu-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	path = filepath.Join(root, "run", "socket")
	listener, err := Listen(path)
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	must(t, Keep(path))
	return path
}

func answers(t *testing.T, path string) bool {
	conn, err := Dial(t.Context(), path)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

func TestAKeptSocketOutlastsItsFolderUntilItIsRemoved(t *testing.T) {
	path := keptSocket(t)
	must(t, os.RemoveAll(filepath.Dir(path)))
	if !answers(t, path) {
		t.Fatal("it did not come back")
	}
	must(t, Remove(path))
	if answers(t, path) {
		t.Fatal("it came back after Remove")
	}
}

func TestNothingIsRestoredFromAFolderThatOthersCanEnter(t *testing.T) {
	path := keptSocket(t)
	must(t, os.Remove(path))
	must(t, os.Chmod(spareDir(filepath.Dir(path)), 0o755))
	if answers(t, path) {
		t.Fatal("it came back")
	}
}
