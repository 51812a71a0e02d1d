package transcript

import (
	"cmp"
	"slices"
	"strconv"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

func changesTodos(entry *api.Entry) bool {
	return entry.Tool.Kind == api.TodoTool && !entry.Tool.Failed
}

func todoLabel(item api.Todo) string { return cmp.Or(item.Text, "…") }

func unfinished(item api.Todo) bool { return item.State != api.TodoDone }

// todosAt returns the to-do list to show in place of a row. Of consecutive changes only the last shows the list,
// and the others are empty rows.
func todosAt(entries []api.Entry, row int) (list []api.Todo, ok bool) {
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
func todosAfter(entries []api.Entry) (list []api.Todo) {
	for i := range entries {
		if !changesTodos(&entries[i]) {
			continue
		}
		change := entries[i].Tool.Todo
		switch at := slices.IndexFunc(list, func(item api.Todo) bool { return item.ID == change.Item.ID }); {
		case change.Action == api.ReplaceTodos:
			list = change.List.Items()
		case change.Action == api.AddTodo:
			if !slices.ContainsFunc(list, unfinished) {
				list = nil // a finished list makes way for the next
			}
			list = append(list, change.Item)
		case at >= 0 && change.Action == api.RemoveTodo:
			list = slices.Delete(list, at, at+1)
		case at >= 0:
			list[at].Text, list[at].State = cmp.Or(change.Item.Text, list[at].Text), cmp.Or(change.Item.State, list[at].State)
		}
	}
	return list
}

func (r row) todos(y float32, list []api.Todo) float32 {
	x, width := r.x+theme.Pad, min(r.width, cardWidth)-2*theme.Pad
	card := r.Box(text.Box{Rect: text.Rect{X: r.x, Y: y + theme.Tight, W: width + 2*theme.Pad}, Stroke: theme.Border, Radius: theme.CardRadius})
	done := len(slices.DeleteFunc(slices.Clone(list), unfinished))
	progress := r.view.screen.SayWith("todos_done", api.Args{Value: strconv.Itoa(done), Count: len(list)})
	y = r.Paragraph(x, card.Y+theme.Gap, width, text.Left, stepName.Of(r.view.screen.Say("todos")), text.Caption.Of("   "+progress))
	for _, item := range list {
		icon, color, style := icons.Box, theme.Faint, text.Style{Size: theme.Control}
		switch item.State {
		case api.TodoDone:
			icon, color, style.Color = icons.BoxOn, theme.Accent, theme.Faint
		case api.TodoActive:
			icon, color, style.Bold = icons.RadioOn, theme.Accent, true
		}
		y += theme.Tight
		r.Icon(text.Rect{X: x, Y: y, W: theme.IconSize, H: style.LineHeight()}, icon, color)
		y = r.Paragraph(x+ui.IconIndent, y, width-ui.IconIndent, text.Left, style.Of(todoLabel(item)))
	}
	card.H = y + theme.Pad - card.Y
	return card.Y + card.H + theme.Tight
}
