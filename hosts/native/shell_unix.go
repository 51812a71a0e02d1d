//go:build !windows

package native

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"kaiwu/internal/process"
)

// LoginEnvironment returns own, the app's environment, as the user's login shell would extend it.
// An app started from a desktop gets a bare PATH and often no locale. If the shell does not
// answer before ctx ends, the error says why and the result is still fit for use.
func LoginEnvironment(ctx context.Context, own []string) ([]string, error) {
	shell := cmp.Or(process.Getenv(own, "SHELL"), "/bin/sh")
	printed, err := askShell(ctx, shell, own)
	if err != nil {
		err = fmt.Errorf("%s: %w", shell, err)
	}
	return mergeEnvironments(runtime.GOOS, own, printed), err
}

func askShell(ctx context.Context, shell string, env []string) ([]string, error) {
	// awk prints the variables, since older macOS has no `env -0`. The start-up files may leave any PATH, so it is found here.
	awk, err := process.LookPath("awk", []string{"PATH=" + joinPaths("/usr/bin:/bin", process.Getenv(env, "PATH"))})
	if err != nil {
		return nil, err
	}
	// The mark sets the variables apart from each other, and from whatever the start-up files print.
	mark := rand.Text()
	script := shellWords([]string{awk, "-v", "ORS=" + mark, `BEGIN { print ""; for (name in ENVIRON) print name "=" ENVIRON[name]; print "" }`})
	cmd := exec.CommandContext(ctx, shell, "-i", "-c", script)
	cmd.Args[0] = "-" + filepath.Base(shell) // every shell takes this for a login; csh refuses -l beside -c
	cmd.Env = env
	process.Detach(cmd) // an interactive shell would take over the terminal that the app was started from
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	defer func() { go func() { _ = cmd.Wait() }() }()
	defer context.AfterFunc(ctx, func() { _ = cmd.Cancel(); _ = stdout.Close() })()

	printed, err := readBetweenMarks(stdout, mark)
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return printed, err
}

// readBetweenMarks returns what lies between marks, up to two in a row.
// It does not wait for the end of output, which an agent started by the shell holds open.
func readBetweenMarks(output io.Reader, mark string) ([]string, error) {
	var text []byte
	for chunk := make([]byte, 32<<10); ; {
		count, err := output.Read(chunk)
		text = append(text, chunk[:count]...)
		if printed, _, complete := bytes.Cut(text, []byte(mark+mark)); complete {
			return process.Unsetenv(strings.Split(string(printed), mark)[1:], process.DetachedVariable), nil
		}
		if err != nil {
			return nil, errors.New("it ended before it printed its environment")
		}
	}
}
