// Command bash stands in for Git Bash in tests under Wine, where the real one crashes as soon as it forks.
// Under the name of one of the tools, it is that tool.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

func main() {
	run := shell
	if tool := tools[strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")]; tool != nil {
		run = tool
	}
	err := run(os.Args[1:])
	if status, ok := errors.AsType[interp.ExitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, os.Args[0]+":", err)
		os.Exit(2)
	}
}

// shell runs the command after -c, or a script. It ignores other flags.
func shell(args []string) error {
	first := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if first < 0 {
		return errors.New("give a command or a script")
	}
	source := args[first]
	if !slices.Contains(args[:first], "-c") {
		script, err := os.ReadFile(native(source))
		if err != nil {
			return err
		}
		source = string(script)
	}
	runner, err := interp.New(interp.StdIO(os.Stdin, os.Stdout, os.Stderr), interp.Params(append([]string{"--"}, args[first+1:]...)...),
		interp.OpenHandler(open), interp.ExecHandlers(findProgram))
	if err != nil {
		return err
	}
	run := func(source string) error {
		program, err := syntax.NewParser().Parse(strings.NewReader(source), "")
		if err != nil {
			return err
		}
		syntax.Walk(program, plainRedirects)
		return runner.Run(context.Background(), program)
	}
	err = run(source)

	// What follows an & is only a goroutine here, which needs a moment to start its program.
	finished := make(chan error)
	go func() { finished <- run("wait") }()
	select {
	case <-finished:
	case <-time.After(3 * time.Second):
	}
	return err
}

// plainRedirects turns >|, which Claude uses and the interpreter lacks, into >.
func plainRedirects(node syntax.Node) bool {
	if redirect, ok := node.(*syntax.Redirect); ok && redirect.Op == syntax.RdrClob {
		redirect.Op = syntax.RdrOut
	}
	return true
}

var driveFolder = regexp.MustCompile(`^/([a-zA-Z])/`)

// native turns Git Bash's /c/Users into c:/Users.
func native(path string) string { return driveFolder.ReplaceAllString(path, "$1:/") }

func open(ctx context.Context, path string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
	return interp.DefaultOpenHandler()(ctx, native(path), flag, mode)
}

// findProgram also runs scripts, which Windows cannot.
func findProgram(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		if args[0] == "nohup" { // Windows has no hang-up signal
			args = args[1:]
		}
		args = append([]string{native(args[0])}, args[1:]...)
		if strings.Contains(args[0], "/") && filepath.Ext(args[0]) != ".exe" {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			args = append([]string{self}, args...)
		}
		return next(ctx, args)
	}
}
