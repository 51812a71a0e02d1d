package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

const dateAndTime = "2006-01-02 15:04"

func (c *cli) historyCommand() *cobra.Command {
	var asJSON bool
	var dir string
	cmd := c.command("history", func([]string) error {
		scope, err := c.historyScope(dir)
		if err != nil {
			return err
		}
		history, err := call(c, api.ListHistory, scope)
		if err != nil {
			return err
		}
		defer c.tellSkipped(history.Skipped)
		if asJSON {
			return printJSON(c, history.Conversations)
		} else if len(history.Conversations) == 0 {
			c.tell(c.text("history.empty"))
		}
		c.printByFolder(history.Conversations)
		return nil
	})
	jsonFlag(cmd, &asJSON)
	valueFlag(cmd, &dir, "dir", "DIR")
	return cmd
}

func (c *cli) historyScope(dir string) (scope api.HistoryScope, err error) {
	if scope.Caller = caller(); dir != "" {
		scope.Dir, err = c.folder(dir)
	}
	return scope, err
}

func (c *cli) tellSkipped(skipped []api.Problem) {
	for _, problem := range skipped {
		c.tell("kaiwu: " + c.words.Error(&problem))
	}
}

// printByFolder orders the folders by their newest conversation.
func (c *cli) printByFolder(conversations []api.Conversation) {
	var folders []string
	rows := map[string][][]string{}
	for _, conversation := range conversations {
		folder := c.folderText(conversation)
		if rows[folder] == nil {
			folders = append(folders, folder)
		}
		rows[folder] = append(rows[folder], []string{
			"  " + conversation.ID, conversation.Updated.Local().Format(dateAndTime), c.titleText(conversation),
		})
	}
	for i, folder := range folders {
		if i > 0 {
			c.print("")
		}
		c.print(folder + "\n" + table(rows[folder]))
	}
}

func (c *cli) folderText(conversation api.Conversation) string {
	folder := oneLine(shortPath(conversation.Dir))
	if conversation.DirMissing {
		folder += "  " + c.text("history.folder_gone")
	}
	return folder
}

func (c *cli) titleText(conversation api.Conversation) string {
	title := excerpt(conversation.Title)
	if conversation.Session != "" {
		return title + "  " + c.format("history.in_session", api.Args{Name: conversation.Session})
	} else if conversation.OpenIn != 0 {
		return title + "  " + c.format("history.open", api.Args{Value: strconv.Itoa(conversation.OpenIn)})
	}
	return title
}

func (c *cli) exportCommand() *cobra.Command {
	var request api.ExportRequest
	cmd := c.command("export ID", func(args []string) error {
		request.ConversationRef = conversationRef(args[0])
		return api.Export.Each(c.ctx, c.client, request, func(piece api.ExportPiece) bool {
			_, err := c.stdout.WriteString(plain(piece.Markdown)) // run reports it
			return !piece.Last && err == nil
		})
	})
	cmd.Flags().BoolVar(&request.Full, "full", false, "")
	return cmd
}

func conversationRef(id string) api.ConversationRef {
	return api.ConversationRef{Caller: caller(), Conversation: id}
}
