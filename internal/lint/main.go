// Lint holds the rule that golangci-lint cannot: only engine/claude spells out Claude Code's variables, files, flags,
// commands, tools, models and markup. It looks at the string literals and struct tags of the product's source.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// exempt are the folders that may know Claude: its own, and those that test Kaiwu against it.
var exempt = []string{"engine/claude", "internal/testing", "internal/lint"}

var rules = []struct {
	what    string
	pattern *regexp.Regexp
}{
	{"a variable", regexp.MustCompile(`\b(CLAUDE|ANTHROPIC)(_|CODE|$)`)},
	{"a file", regexp.MustCompile(`\B\.claude\b|\.jsonl\b|keybindings\.json|managed-(settings|mcp)|^settings(\.local)?\.json$`)},
	{"a flag", regexp.MustCompile(`^--(permission-mode|plugin-dir|mcp-config|allowedTools|(in|out)put-format|append-system-prompt|dangerously|fork-session)`)},
	{"a command", regexp.MustCompile(`^/(clear|compact|config|context|effort|exit|model|resume|rewind|tui)\b`)},
	{"a tool", regexp.MustCompile(`^(Bash|PowerShell|Read|Write|Edit|MultiEdit|Agent|Task(Create|Update)|StructuredOutput|NotebookEdit|Grep|Glob|Task|TodoWrite|Web(Fetch|Search)|AskUserQuestion|(Enter|Exit)PlanMode|SendMessage)$|mcp__`)},
	{"a field", regexp.MustCompile(`\b(file_path|notebook_path|taskId|old_string|new_string|tool_use|hook_event_name|parentUuid|subagent_type|activeForm)\b`)},
	{"a model", regexp.MustCompile(`(?i)\b(opus|sonnet|haiku|fable)\b`)},
	{"markup", regexp.MustCompile(`<(command-|local-command|system-reminder|task-notification|pasted_content)|\[(Image|Pasted text) #|❯`)},
}

func main() {
	findings, err := check(os.DirFS("."))
	for _, finding := range findings {
		fmt.Println(finding)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	if err != nil || len(findings) > 0 {
		os.Exit(1)
	}
}

func check(source fs.FS) (findings []string, err error) {
	err = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(exempt, path)):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		found, err := checkFile(source, path)
		findings = append(findings, found...)
		return err
	})
	return findings, err
}

func checkFile(source fs.FS, path string) (findings []string, err error) {
	text, err := fs.ReadFile(source, path)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		literal, ok := node.(*ast.BasicLit)
		if !ok || literal.Kind != token.STRING {
			continue
		}
		value, _ := strconv.Unquote(literal.Value) // the parser has accepted it
		for _, rule := range rules {
			if match := rule.pattern.FindString(value); match != "" {
				findings = append(findings, fmt.Sprintf("%s: %q is %s of Claude's; name it in engine/claude", positions.Position(literal.Pos()), match, rule.what))
			}
		}
	}
	return findings, nil
}
