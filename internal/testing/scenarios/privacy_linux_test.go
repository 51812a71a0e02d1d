package scenarios

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/internal/testing/claudetest"
)

const (
	nobody = 65534
	// confidential is part of every secret and message of the scenario.
	confidential = "c0nfidential"
)

func TestAnotherUserReachesNothingInTheUsualFolders(t *testing.T) {
	w := parallelWorld(t)
	data := filepath.Join(w.Home, ".local", "share", "kaiwu")
	w.Setenv(homedir.Variable, data) // only the engine goes without, since the world finds its processes by this
	checkPrivacy(t, w, "unset "+homedir.Variable+" && kaiwu ls")
}

func TestAnotherUserReachesNothingInAnOpenFolderTooLongForSockets(t *testing.T) {
	w := parallelWorld(t)
	w.Setenv(homedir.Variable, w.Folder(strings.Repeat("long", 15)))
	checkPrivacy(t, w, "kaiwu ls")
}

func checkPrivacy(t *testing.T, w *claudetest.World, startEngine string) {
	t.Helper()
	commitProject(w)
	for _, usual := range []string{".local/share", ".local/state", ".config", ".cache"} {
		w.Check(os.MkdirAll(filepath.Join(w.Home, usual), 0o700))
	}
	given := openUp(w)
	w.Run("", "sh", "-c", "umask 0 && "+startEngine).OK() // the engine starts everything else
	useEverything(w)

	home := w.KaiwuHome()
	made := slices.DeleteFunc(append(pathsBelow(w, w.Root), pathsBelow(w, home.SocketDir())...), func(path string) bool {
		return slices.Contains(given, path) || belongsToClaudeOrGit(w, path)
	})
	for _, kind := range []string{
		"settings.toml", "kaiwu.db", "search.db", "profiles.json", "engine.log", "notes.txt", "main.go", "mcp.json",
		home.EngineSocket(), ".relay", ".tmux", ".z", ".view",
	} {
		if !slices.ContainsFunc(made, func(path string) bool { return strings.HasSuffix(path, kind) }) {
			t.Errorf("there is no %s to check", kind)
		}
	}
	for _, path := range made {
		if !closed(w, path) {
			t.Errorf("%s is open to others", path)
		}
	}
	checkProcesses(t, w, made)
	if os.Getuid() == 0 {
		tryAsNobody(t, w, made)
	}
}

// openUp lets everyone into the world's own folders, so that only Kaiwu's care keeps them out. It returns all that is there.
func openUp(w *claudetest.World) []string {
	given := pathsBelow(w, w.Root)
	for _, path := range given {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			w.Check(os.Chmod(path, 0o755))
		}
	}
	return given
}

// useEverything leaves a turn running on each host and runtime, and makes each kind of file.
func useEverything(w *claudetest.World) {
	w.Setenv("ANTHROPIC_AUTH_TOKEN", confidential+"-token")
	w.Setenv("WORK_KEY", confidential+"-key")
	w.Kaiwu("profile", "add", "work", "--base-url", w.Model.URL(), "--auth", "api-key", "--secret-env", "WORK_KEY")
	w.Kaiwu("config", "set", api.KeyWorkspaceTrust, "trust")
	w.Kaiwu("config", "set", api.KeyAdvancedOptions, `{"mcpServers": {"docs": {"command": "true", "env": {"KEY": "`+confidential+`"}}}}`)
	w.WriteFile(w.Path("notes.txt"), confidential)

	const turn = "@say " + confidential + "\n@gate never"
	var s *claudetest.Session
	for _, flags := range [][]string{
		{"--host", "tmux"}, {"--host", "zellij", "--profile", "work"}, {"--host", "console"},
		{"--runtime", "legacy", "--worktree"}, {"--runtime", "sdk"},
	} {
		s = w.Session(w.Kaiwu(append([]string{"new", "--prompt", turn}, flags...)...))
		w.Expect(turn)
	}
	startRun(w, s, api.ReviewRun, turn) // it is handed the diff
	s.Send(confidential, "--delivery", "queue", "--attach", "notes.txt")
	w.Kaiwu("search", confidential)
}

func pathsBelow(w *claudetest.World, root string) (paths []string) {
	w.Check(filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if os.IsNotExist(err) { // a running program has just removed it
			return nil
		}
		paths = append(paths, path)
		return err
	}))
	return paths
}

func belongsToClaudeOrGit(w *claudetest.World, path string) bool {
	temp := w.Getenv("TMPDIR")
	return slices.ContainsFunc([]string{
		w.Project, filepath.Join(w.Home, ".claude"), filepath.Join(w.Home, ".cache", "claude"), filepath.Join(w.Home, ".local", "state", "claude"),
		filepath.Join(w.Home, ".config", "mimeapps.list"), filepath.Join(w.Home, ".local", "share", "applications"), // its URL handler
		filepath.Join(temp, "claude"), filepath.Join(temp, "cc-socks"),
	}, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

// closed reports whether path, or a folder on the way to it, is this user's alone.
func closed(w *claudetest.World, path string) bool {
	for ; path != w.Root && path != "/tmp"; path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		if os.IsNotExist(err) {
			return true
		}
		w.Check(err)
		if info.Mode().Perm()&0o077 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() {
			return true
		}
	}
	return false
}

// checkProcesses looks at what needs no file to be reached: command lines, ports and abstract sockets.
func checkProcesses(t *testing.T, w *claudetest.World, made []string) {
	t.Helper()
	processes := w.Processes()
	contains(t, fmt.Sprint(processes), "engine run", "relay", "tmux", "zellij", "--output-format")
	for _, process := range processes {
		if strings.Contains(process.CommandLine, confidential) {
			t.Errorf("everyone can read %v", process)
		}
		sockets, _ := process.Connections() // it may have ended
		for _, socket := range sockets {
			address := socket.Laddr.IP
			unknown := socket.Family == unix.AF_UNIX && address != "" && !slices.Contains(made, address) && !belongsToClaudeOrGit(w, address)
			if unknown || socket.Status == "LISTEN" {
				t.Errorf("%v listens on %v", process, socket.Laddr)
			}
		}
	}
}

func tryAsNobody(t *testing.T, w *claudetest.World, made []string) {
	t.Helper()
	openFile, openSocket := filepath.Join(w.Home, "open.txt"), filepath.Join(w.Home, "open.socket")
	w.WriteFile(openFile, "for everyone")
	listener, err := net.Listen("unix", openSocket)
	w.Check(err)
	defer listener.Close()
	w.Check(os.Chmod(openFile, 0o644))
	w.Check(os.Chmod(openSocket, 0o666))

	// These ids are the thread's own. Without them at 0, root has no more right to a file than anyone.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	become := func(id int) {
		w.Check(unix.Setfsgid(id))
		w.Check(unix.Setfsuid(id))
	}
	become(nobody)
	defer become(0)
	for _, path := range append(made, openFile, openSocket) {
		if got, want := reachable(path), path == openFile || path == openSocket; got != want {
			t.Errorf("another user reaches %s: %v, want %v", path, got, want)
		}
	}
}

func reachable(path string) bool {
	if file, err := os.Open(path); err == nil {
		return file.Close() == nil
	}
	conn, err := net.Dial("unix", path)
	return err == nil && conn.Close() == nil
}
