package claudetest

import (
	"os"
	"path/filepath"
	"sync"
)

// ConsoleVariable set to "old-conpty" makes every world call BehindOldConPTY.
const ConsoleVariable = "KAIWU_TEST_CONSOLE"

const oldConPTY = "old-conpty"

var buildOldConPTY = sync.OnceValues(func() (string, error) { return build("./internal/testing/oldconpty/run", false) })

func (w *World) chooseConsole() {
	w.t.Helper()
	switch console := os.Getenv(ConsoleVariable); console {
	case "":
	case oldConPTY:
		w.BehindOldConPTY()
	default:
		w.t.Fatalf("%s is %q, but can only be %q or empty", ConsoleVariable, console, oldConPTY)
	}
}

// BehindOldConPTY puts a console that redraws, as that of Windows 10 does, between each Claude and its terminal.
// Call it before the first kaiwu command.
func (w *World) BehindOldConPTY() {
	w.t.Helper()
	launcher, behind := filepath.Join(w.Bin, "claude"), filepath.Join(w.Folder(oldConPTY), "claude")
	if _, err := os.Lstat(behind); err == nil {
		return // ConsoleVariable has seen to it
	}
	console, err := buildOldConPTY()
	w.Check(err)
	w.Check(os.Rename(launcher, behind))
	w.WriteFile(launcher, "#!/bin/sh\nexec '"+console+"' '"+behind+"' \"$@\"\n")
}
