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
)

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
		go c.words.Preload()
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
