package transcript

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// Claude keeps its to-do list with one tool that replaces it, or with two that change one task at a time.
var (
	todoTools  = []string{"TodoWrite", "TaskCreate", "TaskUpdate"}
	taskNumber = regexp.MustCompile(`#(\S+)`)
)

type todo struct {
	ID                       string `json:"taskId"`
	Content, Subject, Status string
}

func changesTodos(entry *api.Entry) bool {
	return entry.Kind == api.ToolEntry && !entry.Tool.Failed && slices.Contains(todoTools, entry.Tool.Name)
}

func (t todo) label() string { return cmp.Or(t.Content, t.Subject, "…") }

// todosAt returns the list that stands for a row. Of several changes in a row, the last shows what all did.
func todosAt(entries []api.Entry, row int) (list []todo, ok bool) {
	if !changesTodos(&entries[row]) {
		return nil, false
	}
	if row+1 < len(entries) && changesTodos(&entries[row+1]) {
		return nil, true
	}
	list = todosAfter(entries[:row+1])
	return list, len(list) > 0
}

// todosAfter returns the list as these entries leave it.
func todosAfter(entries []api.Entry) (list []todo) {
	for i := range entries {
		if !changesTodos(&entries[i]) {
			continue
		}
		tool := entries[i].Tool
		var call struct {
			todo
			Todos []todo
		}
		_ = json.Unmarshal([]byte(tool.Input), &call) // Claude refuses such a call, and it is then shown as failed
		switch at := slices.IndexFunc(list, func(t todo) bool { return t.ID == call.ID }); {
		case tool.Name == "TodoWrite":
			list = call.Todos
		case tool.Name == "TaskCreate":
			if number := taskNumber.FindStringSubmatch(tool.Result); number != nil {
				call.ID = number[1]
			}
			if !slices.ContainsFunc(list, func(t todo) bool { return t.Status != "completed" }) {
				list = nil // a finished list makes way for the next
			}
			list = append(list, call.todo)
		case at >= 0 && call.Status == "deleted":
			list = slices.Delete(list, at, at+1)
		case at >= 0:
			list[at].Subject, list[at].Status = cmp.Or(call.Subject, list[at].Subject), cmp.Or(call.Status, list[at].Status)
		}
	}
	return list
}

func (r row) todos(y float32, list []todo) float32 {
	x, width := r.x+theme.Pad, min(r.width, cardWidth)-2*theme.Pad
	card := r.Box(text.Box{Rect: text.Rect{X: r.x, Y: y + theme.Tight, W: width + 2*theme.Pad}, Stroke: theme.Border, Radius: theme.CardRadius})
	done := len(slices.DeleteFunc(slices.Clone(list), func(t todo) bool { return t.Status != "completed" }))
	progress := r.view.screen.SayWith("todos_done", api.Args{Value: strconv.Itoa(done), Count: len(list)})
	y = r.Paragraph(x, card.Y+theme.Gap, width, text.Left, stepName.Of(r.view.screen.Say("todos")), text.Caption.Of("   "+progress))
	for _, item := range list {
		icon, color, style := icons.Box, theme.Faint, text.Style{Size: theme.Control}
		switch item.Status {
		case "completed":
			icon, color, style.Color = icons.BoxOn, theme.Accent, theme.Faint
		case "in_progress":
			icon, color, style.Bold = icons.RadioOn, theme.Accent, true
		}
		y += theme.Tight
		r.Icon(text.Rect{X: x, Y: y, W: theme.IconSize, H: style.LineHeight()}, icon, color)
		y = r.Paragraph(x+ui.IconIndent, y, width-ui.IconIndent, text.Left, style.Of(item.label()))
	}
	card.H = y + theme.Pad - card.Y
	return card.Y + card.H + theme.Tight
}
