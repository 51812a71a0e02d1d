package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

const (
	pieceBytes = 256 << 10
	timeLayout = "2006-01-02 15:04"
)

// Words puts an export's headings and notices into the user's language.
type Words interface {
	Text(id string) string
	Entry(api.Entry) api.Entry
}

// Export sends a conversation as Markdown, with the cards of routed messages in their places.
// With full, it has the thinking and what the tools got and gave.
func Export(c *Conversation, cards []api.Entry, full bool, words Words, send func(api.ExportPiece) error) error {
	var entries []api.Entry
	if c.Size > 0 {
		tail, err := transcript.NewTail(c.Path)
		if err == nil {
			tail.Brief = !full
			entries, err = tail.Until(nil)
		}
		if err != nil {
			return unreadable(c.Path, err)
		}
	}
	for _, card := range cards {
		at := slices.IndexFunc(entries, func(entry api.Entry) bool { return entry.Time.After(card.Time) })
		if at < 0 {
			at = len(entries)
		}
		entries = slices.Insert(entries, at, card)
	}
	page := markdown{words: words, full: full}
	page.WriteString("# " + escape(cmp.Or(c.Title, c.ID)) + "\n\n")
	page.WriteString("- " + words.Text("export.folder") + ": " + code(c.Dir) + "\n")
	page.WriteString("- " + words.Text("export.conversation") + ": " + code(c.ID) + "\n")
	for _, entry := range entries {
		page.add(words.Entry(entry))
		if page.Len() > pieceBytes {
			if err := send(api.ExportPiece{Markdown: page.String()}); err != nil {
				return err
			}
			page.Reset()
		}
	}
	return send(api.ExportPiece{Markdown: page.String(), Last: true})
}

type markdown struct {
	strings.Builder
	words   Words
	full    bool
	speaker string
}

func (m *markdown) add(entry api.Entry) {
	text := strings.Trim(ansi.Strip(entry.Text), "\n")
	switch entry.Kind {
	case api.NoticeEntry:
		if strings.Contains(text, "\n") {
			m.block(fenced("", text))
		} else {
			m.block("> " + escape(text))
		}
	case api.ThinkingEntry:
		if m.full {
			m.heading("assistant", entry)
			m.block("> **" + m.words.Text("export.thinking") + "**\n>\n> " + strings.ReplaceAll(text, "\n", "\n> "))
		}
	case api.ToolEntry:
		m.heading("assistant", entry)
		m.tool(entry.Tool, text)
	case api.AssistantEntry:
		m.heading("assistant", entry)
		m.block(closeFence(text))
	default:
		m.speaker = ""
		m.heading("user", entry)
		if strings.HasPrefix(text, "<") || strings.Contains(text, "\n<") { // as HTML it could swallow all that follows
			fence := transcript.Backticks(text, 3)
			text = fence + "\n" + text + "\n" + fence
		}
		m.block(closeFence(text))
	}
}

func (m *markdown) heading(speaker string, entry api.Entry) {
	if m.speaker == speaker {
		return
	}
	m.speaker = speaker
	heading := "## " + m.words.Text("export."+speaker)
	if entry.Route != nil {
		heading += " → " + escape(cmp.Or(entry.Route.Name, entry.Route.To))
	}
	if !entry.Time.IsZero() {
		heading += " · " + entry.Time.Local().Format(timeLayout)
	}
	m.block(heading)
}

func (m *markdown) tool(tool api.Tool, summary string) {
	line := strings.TrimSpace("**" + escape(tool.Name) + "** " + code(summary))
	if tool.Failed {
		line += " (" + m.words.Text("export.failed") + ")"
	}
	m.block(line)
	if !m.full {
		return
	}
	var input bytes.Buffer
	if json.Indent(&input, []byte(tool.Input), "", "  ") == nil {
		m.block(fenced("json", input.String()))
	}
	if tool.Result != "" {
		m.block(fenced("", ansi.Strip(tool.Result)))
	}
}

func (m *markdown) block(text string) { m.WriteString("\n" + text + "\n") }

// escape keeps one line of text from being read as Markdown.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>#&~|", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func code(text string) string {
	if text == "" {
		return ""
	}
	ticks := transcript.Backticks(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func fenced(language, text string) string {
	fence := transcript.Backticks(text, 3)
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// closeFence ends the code block that an interrupted message leaves open, which would swallow all after it.
func closeFence(text string) string {
	open := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			continue
		}
		rest := strings.TrimLeft(line, line[:1])
		if open == "" && !strings.Contains(rest, "`") {
			open = line[:len(line)-len(rest)]
		} else if open != "" && rest == "" && strings.HasPrefix(line, open) {
			open = ""
		}
	}
	if open != "" {
		return text + "\n" + open
	}
	return text
}
