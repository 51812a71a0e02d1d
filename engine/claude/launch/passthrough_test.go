package launch

import (
	"strings"
	"testing"
)

func TestWhichCallsOpenTheTUI(t *testing.T) {
	for args, want := range map[string]bool{
		"":                          true,
		"hello":                     true,
		"-c":                        true,
		"hello mcp":                 true,
		"--name mcp":                true,
		"--resume update":           true,
		"--add-dir docs plugins":    true,
		"--append-system-prompt -p": true,
		"-- -p":                     true,
		"-p hello":                  false,
		"hello --print":             false,
		"-cp hello":                 false,
		"-pc hello":                 false,
		"--resume -p hello":         false,
		"--rc daemon":               true,
		"--advisor opus":            true,
		"remote-control":            false,
		"daemon status":             false,
		"--version":                 false,
		"mcp list":                  false,
		"--model opus mcp list":     false,
		"--model=opus update":       false,
		"-w --tmux=classic":         false,
	} {
		if got := OpensTUI(strings.Fields(args)); got != want {
			t.Errorf("claude %s: got %v", args, got)
		}
	}
}
