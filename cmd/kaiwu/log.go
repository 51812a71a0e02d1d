package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
)

func (c *cli) logCommand() *cobra.Command {
	var asJSON, keepFollowing bool
	var agent string
	cmd := c.command("log ID", func(args []string) error {
		printer := logPrinter{cli: c, printed: map[string]bool{}}
		var failure error
		err := c.followLog(ref(args[0]), agent, func(change api.LogChange) bool {
			for _, entry := range change.Entries {
				switch {
				case !asJSON:
					printer.printText(entry)
				case !entry.Streaming || !keepFollowing: // a follower gets each reply once, whole
					if failure = printer.printObject(entry); failure != nil {
						return false
					}
				}
			}
			failure = c.flush()
			return keepFollowing && failure == nil
		})
		printer.endLine()
		if err != nil {
			return err
		}
		return failure
	})
	jsonFlag(cmd, &asJSON)
	valueFlag(cmd, &agent, "of", "NAME|RUN")
	cmd.Flags().BoolVarP(&keepFollowing, "follow", "f", false, "")
	return cmd
}

// logPrinter prints each piece of a conversation once, though entries come again when
// a tool ends or the engine restarts, and a reply comes first as a stream and then for good.
type logPrinter struct {
	*cli
	printed map[string]bool
	// streams are replies that were printed as they came, until their final entries turn up.
	streams []*stream
	// open is the stream at whose end the cursor stands.
	open    *stream
	started bool
}

type stream struct{ id, text string }

func (p *logPrinter) printObject(entry api.Entry) error {
	if p.printed[entry.ID] {
		return nil
	}
	p.printed[entry.ID] = true
	entry = p.words.Entry(entry)
	entry.Text, entry.Tool.Result = plain(entry.Text), plain(entry.Tool.Result)
	return printJSON(p.cli, entry)
}

func (p *logPrinter) printText(entry api.Entry) {
	if p.printed[entry.ID] {
		return
	}
	p.printed[entry.ID] = !entry.Streaming
	entry = p.words.Entry(entry)
	text := strings.TrimSpace(plain(entry.Text))
	if entry.Kind != api.AssistantEntry {
		if entry.Kind == api.UserEntry && p.open == nil {
			p.streams = nil // those of an interrupted turn never get a final entry
		}
		p.heading(entry)
		p.print(indent(strings.TrimSpace(entry.Tool.Name + " " + text + extrasText(entry.Extras))))
		return
	}

	at := slices.IndexFunc(p.streams, func(s *stream) bool {
		return (s.id == entry.ID || !entry.Streaming) && strings.HasPrefix(text, s.text)
	})
	if at < 0 {
		at, p.streams = len(p.streams), append(p.streams, &stream{id: entry.ID})
	}
	reply := p.streams[at]
	if rest := text[len(reply.text):]; rest != "" {
		if p.open != reply {
			p.heading(entry)
			fmt.Fprint(p.stdout, "  ")
		}
		fmt.Fprint(p.stdout, strings.ReplaceAll(rest, "\n", "\n  "))
		reply.text, p.open = text, reply
	}
	if !entry.Streaming {
		p.streams = slices.Delete(p.streams, at, at+1)
		if p.open == reply {
			p.endLine()
		}
	}
}

func extrasText(extras *api.Extras) (text string) {
	if extras == nil {
		return ""
	}
	for _, attachment := range extras.Attachments {
		text += "\n+ " + attachment.Name
	}
	for _, comment := range extras.Comments {
		text += "\n+ " + comment.Place() + ": " + comment.Text
	}
	return plain(text)
}

func (p *logPrinter) heading(entry api.Entry) {
	p.endLine()
	if p.started {
		p.print("")
	}
	p.started = true
	heading := p.text("speaker." + string(entry.Kind))
	if entry.Route != nil {
		heading = p.routeText(*entry.Route)
	}
	if !entry.Time.IsZero() {
		heading += entry.Time.Local().Format("  15:04:05")
	}
	p.print(heading)
}

func (p *logPrinter) endLine() {
	if p.open != nil {
		p.print("")
		p.open = nil
	}
}

// routeText is a card's heading, with each recipient's receipt.
func (c *cli) routeText(route api.Route) string {
	receipts := make([]string, len(route.Legs))
	for i, leg := range route.Legs {
		if receipts[i] = c.words.Text("leg." + string(leg.State)); route.To == api.Broadcast {
			receipts[i] = leg.Name + ": " + receipts[i]
		}
	}
	return plain(c.words.Route(route) + " (" + strings.Join(receipts, ", ") + ")")
}
