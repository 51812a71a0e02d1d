package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

// fileDiff is an element of `changes --diff --json`.
type fileDiff struct {
	api.FileChange
	Lines []api.DiffLine `json:"lines"`
}

func (c *cli) changesCommand() *cobra.Command {
	var asJSON, withDiffs bool
	cmd := c.command("changes ID [PATH]", func(args []string) error {
		changes, err := call(c, api.ListChanges, ref(args[0]))
		if err != nil {
			return err
		}
		files := changes.Files
		if len(args) > 1 {
			if files = changesBelow(files, pathInRepository(changes, args[1])); len(files) == 0 {
				return c.failure("changes.unchanged", api.Args{Path: args[1], Name: args[0]})
			}
		} else if changes.Omitted > 0 {
			defer c.tell(c.format("changes.omitted", api.Args{Count: changes.Omitted}))
		}
		switch {
		case len(files) == 0 && !asJSON:
			c.tell(c.format("changes.none", api.Args{Path: shortPath(changes.Root)}))
		case withDiffs || len(args) > 1:
			return c.printDiffs(ref(args[0]), files, asJSON)
		case asJSON:
			return printJSON(c, files)
		default:
			var rows [][]string
			for _, file := range files {
				rows = append(rows, c.changeRow(file))
			}
			c.print(table(rows))
		}
		return nil
	})
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&withDiffs, "diff", false, "")
	return cmd
}

// pathInRepository returns name as counted from the root. One that means nothing there is read as the shell would read it.
func pathInRepository(changes api.Changes, name string) string {
	fromRoot := path.Clean(filepath.ToSlash(name))
	if filepath.IsLocal(name) {
		if _, err := os.Lstat(filepath.Join(changes.Root, name)); err == nil || len(changesBelow(changes.Files, fromRoot)) > 0 {
			return fromRoot
		}
	}
	absolute, _ := filepath.Abs(name)                          // if it fails, so does Rel
	folder, _ := filepath.EvalSymlinks(filepath.Dir(absolute)) // git resolves the root
	if relative, err := filepath.Rel(changes.Root, filepath.Join(folder, filepath.Base(absolute))); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return fromRoot
}

func changesBelow(files []api.FileChange, name string) []api.FileChange {
	return slices.DeleteFunc(slices.Clone(files), func(file api.FileChange) bool {
		return name != "." && file.Path != name && file.OldPath != name && !strings.HasPrefix(file.Path, name+"/")
	})
}

func (c *cli) changeRow(file api.FileChange) []string {
	size, name := fmt.Sprintf("+%d -%d", file.Added, file.Removed), literal(file.Path)
	if file.Binary {
		size = c.text("changes.binary")
	} else if file.Uncounted {
		size = ""
	}
	if file.OldPath != "" {
		name = literal(file.OldPath) + " → " + name
	}
	return []string{c.words.Text("area." + string(file.Area)), c.words.Text("file." + string(file.Status)), size, name}
}

// printDiffs goes on past a file that cannot be shown, and fails at the end.
func (c *cli) printDiffs(session api.Ref, files []api.FileChange, asJSON bool) (failed error) {
	diffs := []fileDiff{}
	for i, file := range files {
		diff, err := call(c, api.ReadDiff, api.DiffRequest{Ref: session, ChangedFile: file.ChangedFile})
		switch {
		case err != nil:
			c.tell("kaiwu: " + c.words.Error(err))
			failed = exit{status: statusFailed}
		case asJSON:
			diffs = append(diffs, fileDiff{file, diff.Lines})
		default:
			if i > 0 {
				c.print("")
			}
			c.print(table([][]string{c.changeRow(file)}))
			for _, line := range diff.Lines {
				c.print(diffLineText(line))
			}
		}
	}
	if asJSON {
		if err := printJSON(c, diffs); err != nil {
			return err
		}
	}
	return failed
}

func diffLineText(line api.DiffLine) string {
	number := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	sign := " "
	switch line.Kind {
	case api.HunkLine:
		return literal(line.Text)
	case api.AddedLine:
		sign = "+"
	case api.RemovedLine:
		sign = "-"
	}
	return fmt.Sprintf("%5s %5s %s%s", number(line.Old), number(line.New), sign, literal(line.Text))
}
