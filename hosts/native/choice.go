package native

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"
)

// ErrBadCommand means that a custom command is empty, has an open quote, or needs a shell.
var ErrBadCommand = errors.New("not a plain command")

// ChooseTerminal reads the settings for the terminal app: "auto", an app's id, or "custom" with a command line.
func ChooseTerminal(app, command string) (TerminalChoice, error) {
	switch app {
	case "", "auto":
		return TerminalChoice{}, nil
	case "custom":
		words, err := splitCommand(runtime.GOOS, command)
		return TerminalChoice{Custom: words}, err
	}
	return TerminalChoice{App: app}, nil
}

func splitCommand(system, command string) ([]string, error) {
	line := strings.ReplaceAll(command, "\u00a0", " ") // as copied from a web page
	if system == "windows" {                           // a backslash divides a path there, and escapes nothing
		line = strings.ReplaceAll(line, `\`, `\\`)
	}
	parser := shellwords.NewParser()
	parser.ParseEnv, parser.ParseBacktick = false, false
	words, err := parser.Parse(line)
	if err != nil || len(words) == 0 || parser.Position >= 0 {
		return nil, fmt.Errorf("%w: %q", ErrBadCommand, command)
	}
	return words, nil
}

// TerminalName returns what an app's makers call it.
func TerminalName(id string) string {
	for _, known := range [][]terminalApp{unixTerminals, macTerminals, windowsTerminals} {
		for _, app := range known {
			if app.id == id {
				return app.name
			}
		}
	}
	return id
}
