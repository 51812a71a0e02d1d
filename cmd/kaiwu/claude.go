package main

import (
	"bytes"
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/hosts/tty"
	"kaiwu/internal/process"
)

// exitNoticed is how long the engine may take to learn that Claude has ended.
const exitNoticed = 5 * time.Second

func (c *cli) claudeCommand() *cobra.Command {
	cmd := c.command("claude [ARGUMENT...]", func(args []string) error {
		if onTerminal() && launch.OpensTUI(args) {
			return c.startAndAttach(args)
		}
		path, err := call(c, api.FindClaude, caller())
		if err != nil {
			return err
		}
		return c.ended(become(append([]string{path}, args...), os.Environ()), path)
	})
	cmd.DisableFlagParsing = true
	return cmd
}

// startAndAttach stays alive behind the terminal, because a host that closes takes Claude's last words off the screen.
func (c *cli) startAndAttach(args []string) error {
	dir, err := c.folder("")
	if err != nil {
		return err
	}
	cols, rows, _ := term.GetSize(int(os.Stdout.Fd())) // with no size, the engine picks one
	session, err := call(c, api.New, api.NewSession{Caller: caller(), Dir: dir, Runtime: api.Terminal, ClaudeArgs: args, Cols: cols, Rows: rows})
	if err != nil {
		return err
	}
	attach, attachErr := call(c, api.Attach, ref(session.ID))
	// A Claude that ends at once takes its terminal along. Its own last words then say more than the host's complaint.
	var complaint bytes.Buffer
	if attachErr == nil {
		tty.SetTitle(session.Name)
		attachErr = c.ended(runChild(attach.Argv, attachEnvironment(os.Environ(), attach), &complaint), attach.Argv[0])
	}

	ctx, cancel := context.WithTimeout(c.ctx, exitNoticed)
	defer cancel()
	session, err = c.watchUntil(ctx, ref(session.ID), func(s api.Session) bool { return !s.State.Live() || process.Alive(s.PID) })
	switch {
	case err != nil && session.ID == "" && !api.UnknownSession.Is(err):
		return err
	case session.State == api.Failed:
		return exit{statusFailed, c.endText(c.printable(session))}
	case session.State == api.Stopped:
		c.tell(c.endText(c.printable(session)))
	case err == nil:
		_, _ = complaint.WriteTo(os.Stderr)
		c.tell(c.format("claude.detached", api.Args{Name: session.ID}))
		return attachErr
	}
	return nil
}
