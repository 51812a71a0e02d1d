package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
)

// Of a tool's input or result this much is shown; Copy takes all of it.
const shownLines, shownBytes = 200, 20_000

func (r row) tool(y float32) float32 {
	tool := r.entry.Tool
	icon, color := icons.Clock, theme.Faint
	switch {
	case tool.Failed:
		icon, color = icons.Close, theme.Danger
	case tool.Done:
		icon, color = icons.Check, theme.Success
	}
	name := text.Style{Size: theme.Control, Bold: true, Color: theme.Muted}
	summary := text.Style{Size: theme.Small, Mono: true, Color: theme.Muted}
	y = r.step(y, icon, color, name.Of(cmp.Or(tool.Name, "?")+"  "), summary.Of(ui.ShortPath(r.entry.Text)))
	if !r.unfolded {
		return y
	}
	y = r.output(y+theme.Tight, describeInput(tool.Input))
	if tool.Done {
		y = r.output(y, markdown.CodeBlock{Code: tool.Result})
	}
	return y
}

func (r row) output(y float32, block markdown.CodeBlock) float32 {
	if block.Code == "" {
		return y
	}
	x, width := r.x+ui.IconIndent, r.width-ui.IconIndent-text.CopySize-theme.Tight
	head, whole := text.Head(block.Code, shownLines, shownBytes)
	block.Whole, block.Code, block.Highlighter = block.Code, ansi.Strip(head), r.view.highlighter
	y = block.Set(r.Sheet, x, y, width)
	if !whole {
		y = r.Paragraph(x, y+theme.Tight, width, text.Left, text.Caption.Of(r.view.screen.Say("output_cut")))
	}
	return y + theme.Gap
}

// describeInput shows a command as a command, an edit as a diff and anything else as named fields.
func describeInput(input string) markdown.CodeBlock {
	var call struct {
		Command string
		Old     *string `json:"old_string"`
		New     string  `json:"new_string"`
	}
	_ = json.Unmarshal([]byte(input), &call) // other tools use these names for other things
	switch {
	case call.Command != "":
		return markdown.CodeBlock{Code: call.Command, Language: "bash"}
	case call.Old != nil:
		return markdown.Diff(diff(*call.Old, call.New))
	}
	return markdown.Fields(input)
}

// diff marks the lines between the start and the end that both texts share.
func diff(before, after string) string {
	old, changed := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	start, end := 0, 0
	for start < min(len(old), len(changed)) && old[start] == changed[start] {
		start++
	}
	for start+end < min(len(old), len(changed)) && old[len(old)-1-end] == changed[len(changed)-1-end] {
		end++
	}
	var out strings.Builder
	mark := func(sign string, lines []string) {
		for _, line := range lines {
			out.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	mark("  ", old[:start])
	mark("- ", old[start:len(old)-end])
	mark("+ ", changed[start:len(changed)-end])
	mark("  ", old[len(old)-end:])
	return out.String()
}
