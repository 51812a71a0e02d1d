package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

const (
	usualHits     = 100
	matchesPerHit = 3
	// A short wait for the index is not worth a word. A long one gets a line this often where there is no terminal.
	quietIndexing   = 400 * time.Millisecond
	progressLineGap = 5 * time.Second
	dateAndTime     = "2006-01-02 15:04"
)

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

func (c *cli) searchCommand() *cobra.Command {
	var asJSON bool
	var dir string
	search := api.Search{MatchLimit: matchesPerHit, Wait: true}
	cmd := c.command("search TEXT...", func(args []string) (err error) {
		if search.Text = strings.Join(args, " "); strings.TrimSpace(search.Text) == "" {
			return c.misuse("usage.missing_argument", api.Args{Name: "TEXT"})
		} else if strings.ToValidUTF8(search.Text, "") != search.Text {
			return c.misuse("search.not_utf8", api.Args{})
		} else if search.Limit < 0 {
			return c.misuse("usage.bad_value", api.Args{Name: "--limit", Value: strconv.Itoa(search.Limit)})
		}
		if search.HistoryScope, err = c.historyScope(dir); err != nil {
			return err
		}
		results, err := c.awaitSearch(search)
		if err != nil {
			return err
		}
		if asJSON {
			err = printJSON(c, results.Hits)
		} else {
			c.printHits(results.Hits)
		}
		if c.tellSkipped(results.Skipped); results.More {
			c.tell(c.format("search.more", api.Args{Count: search.Limit}))
		}
		return err
	})
	jsonFlag(cmd, &asJSON)
	valueFlag(cmd, &dir, "dir", "DIR")
	cmd.Flags().IntVar(&search.Limit, "limit", usualHits, "N")
	return cmd
}

// awaitSearch returns the results once the index is complete, and shows its progress until then.
func (c *cli) awaitSearch(search api.Search) (results api.SearchResults, err error) {
	due, shown := time.Now().Add(quietIndexing), false
	err = api.SearchHistory.Each(c.ctx, c.client, search, func(latest api.SearchResults) bool {
		if results = latest; results.Progress.Complete() || time.Now().Before(due) {
			return !results.Progress.Complete()
		}
		line := c.format("search.indexing", api.Args{Value: strconv.Itoa(results.Progress.Done), Count: results.Progress.Total})
		if shown = c.canAsk; shown {
			fmt.Fprint(c.stderr, "\r"+line)
		} else {
			c.tell(line)
			due = time.Now().Add(progressLineGap)
		}
		return true
	})
	if shown {
		fmt.Fprint(c.stderr, "\r\x1b[K")
	}
	return results, err
}

func (c *cli) printHits(hits []api.Hit) {
	if len(hits) == 0 {
		c.tell(c.text("search.nothing"))
	}
	for i, hit := range hits {
		if i > 0 {
			c.print("")
		}
		c.print(c.titleText(hit.Conversation))
		c.print(hit.ID + "  " + hit.Updated.Local().Format(dateAndTime) + "  " + c.folderText(hit.Conversation))
		for _, match := range slices.Backward(hit.Matches) {
			c.print("  " + c.text("speaker."+string(match.Kind)) + ": " + match.Snippet)
		}
	}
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

// followConversation follows the log of a session or, if id names none, of a Claude conversation.
func (c *cli) followConversation(id string, more func(api.LogChange) bool) error {
	begun := false
	err := follow(c.ctx, c.client, api.WatchLog, ref(id), func(change api.LogChange) bool {
		begun = true
		return more(change)
	})
	if begun || !api.UnknownSession.Is(err) {
		return err
	}
	return follow(c.ctx, c.client, api.WatchHistory, conversationRef(id), more)
}
