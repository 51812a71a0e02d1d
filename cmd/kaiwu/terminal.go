package main

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) attachCommand() *cobra.Command {
	return c.command("attach [ID]", func(args []string) (err error) {
		id := optional(args, 0)
		if id == "" {
			if id, err = c.pickSession(); err != nil {
				return err
			}
		}
		attach, err := call(c, api.Attach, ref(id))
		if err != nil {
			return err
		}
		if !onTerminal() {
			return c.failure("attach.no_terminal", api.Args{Name: id})
		}
		return c.ended(become(attach.Argv, attachEnvironment(os.Environ(), attach)), attach.Argv[0])
	})
}

func onTerminal() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

// attachEnvironment names each variable once: of two, exec would let the first win.
func attachEnvironment(own []string, attach api.AttachCommand) []string {
	own = slices.DeleteFunc(own, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(attach.Unset, name) ||
			slices.ContainsFunc(attach.Env, func(added string) bool { return strings.HasPrefix(added, name+"=") })
	})
	return append(own, attach.Env...)
}

func (c *cli) pickSession() (string, error) {
	sessions, err := call(c, api.List, api.None{})
	if err != nil {
		return "", err
	}
	sessions = slices.DeleteFunc(sessions, func(s api.Session) bool { return !s.State.Live() || !s.Can.Attach })
	switch {
	case len(sessions) == 0:
		return "", c.failure("attach.none", api.Args{})
	case len(sessions) == 1:
		return sessions[0].ID, nil
	case !c.canAsk:
		return "", c.misuse("attach.which", api.Args{Detail: table(c.sessionRows(sessions))})
	}
	rows := c.sessionRows(sessions)
	rows[0] = slices.Insert(rows[0], 0, "")
	for n := 1; n < len(rows); n++ {
		rows[n] = slices.Insert(rows[n], 0, strconv.Itoa(n))
	}
	c.tell(table(rows))
	reply, err := c.ask(c.text("attach.ask"))
	if n, _ := strconv.Atoi(reply); n >= 1 && n <= len(sessions) {
		return sessions[n-1].ID, nil
	}
	if err == nil && reply == "" {
		err = c.cancelled()
	}
	return reply, err
}

func (c *cli) screenCommand() *cobra.Command {
	return c.command("screen ID", func(args []string) error {
		screen, err := call(c, api.Screen, ref(args[0]))
		if err == nil {
			c.print(strings.TrimRight(screen, " \n"))
		}
		return err
	})
}

func (c *cli) clearDraftCommand() *cobra.Command {
	var yes bool
	cmd := c.command("clear-draft ID", func(args []string) error {
		if !yes && !c.canAsk {
			return c.misuse("clear-draft.needs_yes", api.Args{})
		}
		draft, err := call(c, api.ReadDraft, ref(args[0]))
		if err != nil {
			return err
		}
		if !yes {
			question := "clear-draft.ask"
			if draft.Partial {
				question = "clear-draft.ask_partial"
			}
			c.tell(c.text("clear-draft.draft") + "\n" + indent(draft.Text))
			if err := c.confirm(c.text(question)); err != nil {
				return err
			}
		}
		if err := do(c, api.ClearDraft, api.ShownDraft{Ref: ref(args[0]), Draft: draft}); err != nil {
			return err
		}
		done := "clear-draft.cleared"
		if draft.Partial {
			done = "clear-draft.cleared_partial"
		}
		c.tell(c.format(done, api.Args{Name: args[0]}))
		return nil
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "")
	return cmd
}
