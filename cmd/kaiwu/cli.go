package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"kaiwu"
	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
	"kaiwu/engine/settings"
)

// Exit statuses.
const (
	statusFailed = 1
	statusUsage  = 2
)

// cli is one run of the command line.
type cli struct {
	ctx    context.Context
	client *client.Client
	words  *assets.Catalog
	stdin  *bufio.Reader
	// stdout takes results. It remembers a failed write, which run reports.
	stdout *bufio.Writer
	stderr io.Writer
	// canAsk says that a person sees stderr and types into stdin.
	canAsk bool
}

// exit is an error that is in words already. With no text it only sets the exit status.
type exit struct {
	status int
	text   string
}

func (e exit) Error() string { return e.text }

func runCommandLine(args []string) int {
	debug.SetGCPercent(400) // most commands end before their garbage matters
	home, homeErr := homedir.Find()
	program, programErr := os.Executable()
	c := &cli{
		ctx:    context.Background(),
		client: &client.Client{Home: home, Program: program, Version: kaiwu.Version()},
		words: assets.Open(func() string {
			chosen, _ := settings.Load(home.SettingsFile()) // a broken file gives the system's language
			return chosen.Language
		}),
		stdin:  bufio.NewReader(os.Stdin),
		stdout: bufio.NewWriter(os.Stdout),
		stderr: os.Stderr,
		canAsk: isTerminal(os.Stdin) && isTerminal(os.Stderr),
	}
	if err := errors.Join(homeErr, programErr); err != nil {
		return c.report(err, nil)
	}
	return c.run(args)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (c *cli) run(args []string) int {
	root := c.rootCommand()
	if len(args) > 0 && args[0] == cobra.ShellCompRequestCmd {
		c.describeForCompletion(root)
	}
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	cmd, err := root.ExecuteC()
	if flushErr := c.flush(); err == nil {
		err = flushErr
	}
	if err == nil {
		return 0
	}
	return c.report(err, cmd)
}

func (c *cli) report(err error, cmd *cobra.Command) int {
	failure, worded := errors.AsType[exit](err)
	if !worded {
		failure = exit{statusFailed, c.words.Error(err)}
	}
	if failure.text == "" {
		return failure.status
	}
	c.tell("kaiwu: " + failure.text)
	if failure.status == statusUsage {
		c.tell(c.format("usage.see_help", api.Args{Value: usageLine(cmd), Name: cmd.CommandPath()}))
	}
	return failure.status
}

// text and format return the command line's own messages.
func (c *cli) text(id string) string                  { return c.words.Text("cli." + id) }
func (c *cli) format(id string, args api.Args) string { return c.words.Format("cli."+id, args) }

func (c *cli) failure(id string, args api.Args) error { return exit{statusFailed, c.format(id, args)} }
func (c *cli) misuse(id string, args api.Args) error  { return exit{statusUsage, c.format(id, args)} }

// print writes a line of a result.
func (c *cli) print(line string) { fmt.Fprintln(c.stdout, plain(line)) }

// tell writes a line for the person, after the results so far.
func (c *cli) tell(line string) {
	_ = c.stdout.Flush() // run reports it
	fmt.Fprintln(c.stderr, plain(line))
}

func (c *cli) flush() error {
	if err := c.stdout.Flush(); err != nil {
		return c.failure("output_failed", api.Args{Detail: err.Error()})
	}
	return nil
}

// call runs an engine method.
func call[In, Out any](c *cli, method api.Method[In, Out], in In) (Out, error) {
	return method.Call(c.ctx, c.client, in)
}

// do runs an engine method for its effect.
func do[In, Out any](c *cli, method api.Method[In, Out], in In) error {
	_, err := call(c, method, in)
	return err
}

func ref(session string) api.Ref { return api.Ref{Session: session} }

func caller() api.Caller { return api.Caller{Env: os.Environ()} }
