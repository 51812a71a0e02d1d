package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) lsCommand() *cobra.Command {
	var asJSON bool
	cmd := c.command("ls", func([]string) error {
		go c.words.Preload()
		sessions, err := call(c, api.List, api.None{})
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(c, mapped(sessions, c.printable))
		case len(sessions) == 0:
			c.tell(c.text("ls.empty"))
		default:
			c.print(table(c.sessionRows(sessions)))
		}
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (c *cli) sessionRows(sessions []api.Session) [][]string {
	rows := [][]string{c.headings("session", "name", "state", "pending", "folder")}
	for _, s := range sessions {
		rows = append(rows, []string{s.ID, s.Name, c.stateText(s), strconv.Itoa(len(s.Pending)), shortPath(s.Dir)})
	}
	return rows
}
