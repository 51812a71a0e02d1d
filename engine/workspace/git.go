// Package workspace looks at a session's folder: git changes, the lines that comments are on, worktrees and file names.
package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kaiwu/engine/api"
)

const (
	// mostMiB bounds what is read of one file, and of one answer of git.
	mostMiB   = 64
	mostBytes = mostMiB << 20
	// off is a variable that git reads as both "no command" and "false".
	off = "KAIWU_OFF"
)

// A folder can come with a .git of somebody else's making, whose settings name programs for git to run.
// Each way to name one is closed here or by diffOptions.
var (
	safeOptions = []string{
		"--no-pager", "--no-optional-locks", "--literal-pathspecs",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "diff.autoRefreshIndex=false",
		"-c", "submodule.recurse=false",
	}
	// A partial clone would fetch what it lacks, through a command of its own choice.
	safeVariables = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C", off + "="}
	// The other GIT_ variables belong to whoever started the engine, and would lead to their repository.
	keptVariables = []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"}
)

// Looking into a submodule would run git there, with the submodule's settings.
const skipSubmodules = "--ignore-submodules=dirty"

// git runs git in one folder.
type git struct {
	dir     string
	options []string
	// checksOut lets git fetch the files that a partial clone lacks.
	checksOut bool
}

// Repository is the checkout that a folder is in.
type Repository struct {
	git
	// prefix leads from the root to that folder.
	prefix string
}

// Open finds the repository of dir.
func Open(ctx context.Context, dir string) (*Repository, error) {
	g := git{dir: dir}
	place, err := g.line(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, err
	}
	root, prefix, _ := strings.Cut(place, "\n")
	g.dir = filepath.FromSlash(root)
	// Filters have no common switch, so each one is turned off by name.
	names, err := g.line(ctx, "config", "--list", "--name-only", "-z")
	for name := range strings.SplitSeq(names, "\x00") {
		if strings.HasPrefix(name, "filter.") {
			g.options = append(g.options, "--config-env="+name+"="+off)
		}
	}
	return &Repository{g, prefix}, err
}

// line returns git's output without its last line break.
func (g git) line(ctx context.Context, args ...string) (string, error) {
	output, err := g.run(ctx, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

var errTooLarge = errors.New("git's answer is too large")

func (g git) run(ctx context.Context, args ...string) ([]byte, error) {
	if info, err := os.Stat(g.dir); err != nil || !info.IsDir() {
		return nil, api.FolderMissing.With(api.Args{Path: g.dir})
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "git", slices.Concat(safeOptions, g.options, args)...)
	command.Dir, command.Env, command.Stderr = g.dir, g.environment(), &complaint
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, api.GitMissing.Err()
	} else if err != nil {
		return nil, api.GitFailed.With(api.Args{Path: g.dir, Detail: err.Error()})
	}
	output, readErr := io.ReadAll(io.LimitReader(pipe, mostBytes+1))
	if len(output) > mostBytes {
		cancel()
		_ = command.Wait()
		return nil, errTooLarge
	}
	switch err = cmp.Or(command.Wait(), readErr); {
	case err == nil:
		return output, nil
	case strings.Contains(complaint.String(), "not a git repository"), strings.Contains(complaint.String(), "must be run in a work tree"):
		return nil, api.NotRepository.With(api.Args{Path: g.dir})
	}
	return nil, api.GitFailed.With(api.Args{Path: g.dir, Detail: cmp.Or(strings.TrimSpace(complaint.String()), err.Error())})
}

func (g git) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(keptVariables, name)
	})
	if g.checksOut {
		return append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0")
	}
	return append(env, safeVariables...)
}

// Branch returns the branch that dir is on, the short commit id if there is none, or "" outside a repository.
func Branch(ctx context.Context, dir string) (string, error) {
	g := git{dir: dir}
	branch, err := g.line(ctx, "branch", "--show-current")
	switch {
	case api.NotRepository.Is(err), api.GitMissing.Is(err):
		return "", nil
	case err == nil && branch == "":
		return g.line(ctx, "rev-parse", "--short", "HEAD")
	}
	return branch, err
}
