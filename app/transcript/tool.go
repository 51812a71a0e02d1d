package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// Of a tool's input or result this much is shown; Copy takes all of it.
const shownLines, shownBytes = 200, 20_000

var (
	stepName   = text.Style{Size: theme.Control, Bold: true, Color: theme.Muted}
	stepDetail = text.Style{Size: theme.Small, Mono: true, Color: theme.Muted}
	photoTypes = []string{".png", ".jpg", ".jpeg", ".gif", ".webp"}
)

func (r row) tool(y float32) float32 {
	tool := r.entry.Tool
	change, isEdit := editOf(tool)
	y = r.toolLine(y, change.tally())
	x, width := r.inset()
	switch {
	case tool.Kind == api.ReadTool && tool.Done && !tool.Failed && slices.Contains(photoTypes, strings.ToLower(filepath.Ext(tool.Path))):
		if r.unfolded {
			return r.view.photos.Set(r.Sheet, x, y+theme.Tight, width, tool.Path, "") + theme.Gap
		}
		return y
	case !r.unfolded && isEdit && tool.Done && !tool.Failed: // before it is done, the permission card shows the diff
		return r.glimpse(y, change)
	case !r.unfolded:
		return y
	case tool.Plan != "":
		y = r.view.document(tool.Plan).Set(r.Sheet, x, y+theme.Tight, width) + theme.Gap
	default:
		y = r.output(y, inputBlock(tool))
	}
	if !tool.Done {
		return y
	}
	return r.output(y, markdown.Fields(tool.Result))
}

// inputBlock shows a command as a command, an edit as a diff and anything else as named fields.
func inputBlock(tool api.Tool) markdown.CodeBlock {
	if change, ok := editOf(tool); ok {
		return markdown.Diff(change.diff)
	}
	if tool.Command != "" {
		return markdown.CodeBlock{Code: tool.Command, Language: tool.Shell}
	}
	return markdown.Fields(tool.Input)
}

func (r row) toolLine(y float32, after []text.Span) float32 {
	tool := r.entry.Tool
	icon, color := icons.Clock, theme.Faint
	switch {
	case tool.Failed:
		icon, color = icons.Close, theme.Danger
	case tool.Done:
		icon, color = icons.Check, theme.Success
	}
	if agent, ok := r.view.agents[tool.ID]; ok && r.view.OnAgent != nil {
		link := text.Caption.In(theme.Accent).Of(r.view.screen.SayWith("open_agent", api.Args{Name: agent.Name}))
		place := text.Rect{Y: y, W: min(text.Width(link)+2*theme.Gap, r.width/3), H: stepHeight}
		r.width -= place.W
		place.X = r.x + r.width
		r.Spot(text.Spot{Rect: place, Tap: func() { r.view.OnAgent(agent) }})
		r.Line(place, text.Center, link)
	}
	name := stepName.Of(cmp.Or(tool.Label, "?") + "  ")
	room := r.width - 2*ui.IconIndent - text.Width(name) - text.Width(after...) - 2
	return r.step(y, icon, color, slices.Concat([]text.Span{name}, text.Shorten(room, stepDetail.Of(r.summary())), after)...)
}

// summary shortens a path, and spells out an input that the engine could only quote.
func (r row) summary() string {
	summary := r.entry.Text
	if filepath.IsAbs(summary) && r.entry.Tool.Kind != api.ShellTool {
		return ui.PathFrom(r.view.photos.Dir, summary)
	}
	if strings.HasPrefix(summary, "{") && strings.HasPrefix(r.entry.Tool.Input, "{") && len(r.entry.Tool.Input) < shownBytes && r.entry.Tool.Kind != api.ShellTool {
		return strings.Join(strings.Fields(markdown.Fields(r.entry.Tool.Input).Code), " ")
	}
	return ui.ShortPath(summary)
}

// inset is the column of whatever belongs to a step.
func (r row) inset() (x, width float32) { return r.x + ui.IconIndent, r.width - ui.IconIndent - gutter }

func (r row) glimpse(y float32, change edit) float32 {
	x, width := r.inset()
	head, whole := text.Head(change.diff, glimpsedLines, glimpsedBytes)
	block := markdown.Diff(head)
	block.Whole = change.diff
	if y = block.Set(r.Sheet, x, y, width); !whole {
		return r.foldLink(x+theme.Gap, y+2) + theme.Tight
	}
	return y + theme.Gap
}

func (r row) output(y float32, block markdown.CodeBlock) float32 {
	if block.Code == "" {
		return y
	}
	x, width := r.inset()
	head, whole := text.Head(block.Code, shownLines, shownBytes)
	block.Whole, block.Code, block.Highlighter = cmp.Or(block.Whole, block.Code), ansi.Strip(head), r.view.highlighter
	y = block.Set(r.Sheet, x, y, width)
	if !whole {
		y = r.Paragraph(x, y+theme.Tight, width, text.Left, text.Caption.Of(r.view.screen.Say("output_cut")))
	}
	return y + theme.Gap
}
