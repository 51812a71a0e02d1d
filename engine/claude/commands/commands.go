// Package commands lists Claude's slash commands: the user's, the project's, and those of its own that need no picker.
package commands

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"kaiwu/engine/api"
)

// BuiltIn names Claude's own commands that are of use without its terminal.
var BuiltIn = []string{"clear", "compact", "context", "effort", "init", "model", "security-review"}

// longestHead is how much of a file is read for its description.
const longestHead = 8 << 10

// List returns the commands of a session in dir, by name. What cannot be read is left out: it can still be typed.
func List(claudeDir, dir string) []api.Command {
	found := map[string]api.Command{}
	for _, root := range []string{filepath.Join(dir, ".claude"), claudeDir} { // the user's win, as in Claude
		files := os.DirFS(root)
		_ = fs.WalkDir(files, "commands", func(path string, _ fs.DirEntry, _ error) error {
			if name, ok := strings.CutSuffix(strings.TrimPrefix(path, "commands/"), ".md"); ok {
				add(found, files, path, strings.ReplaceAll(name, "/", ":"))
			}
			return nil
		})
		skills, _ := fs.Glob(files, "skills/*/SKILL.md")
		for _, path := range skills {
			add(found, files, path, strings.Split(path, "/")[1])
		}
	}
	for _, name := range BuiltIn {
		found[name] = cmp.Or(found[name], api.Command{Name: name, BuiltIn: true})
	}
	return slices.SortedFunc(maps.Values(found), func(a, b api.Command) int { return cmp.Compare(a.Name, b.Name) })
}

func add(found map[string]api.Command, files fs.FS, path, name string) {
	if info, err := fs.Stat(files, path); err != nil || !info.Mode().IsRegular() {
		return
	}
	file, err := files.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, longestHead))
	body := strings.TrimPrefix(string(head), "\ufeff")
	front := struct {
		Description string
		Invocable   bool `yaml:"user-invocable"`
	}{Invocable: true}
	if rest, ok := strings.CutPrefix(body, "---"); ok {
		var matter string
		matter, body, _ = strings.Cut(rest, "\n---")
		_ = yaml.Unmarshal([]byte(matter), &front) // the first line of the body stands in
	}
	if front.Invocable {
		description, _, _ := strings.Cut(strings.TrimLeft(cmp.Or(front.Description, body), "# \r\n"), "\n")
		found[name] = api.Command{Name: name, Description: strings.TrimSpace(description)}
	}
}
