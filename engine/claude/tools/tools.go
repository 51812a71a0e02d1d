// Package tools translates the calls of Claude Code's tools into the kinds and parts of api.Tool.
package tools

import (
	"cmp"
	"encoding/json"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/internal/pattern"
)

// editGap stands between the pieces of an edit that changes several places. It is on both sides, so a diff shows it as unchanged.
const editGap = "⋯\n"

var kinds = map[string]api.ToolKind{
	"Bash": api.ShellTool, "PowerShell": api.ShellTool,
	"Read": api.ReadTool,
	"Edit": api.EditTool, "MultiEdit": api.EditTool, "Write": api.EditTool,
	"TodoWrite": api.TodoTool, "TaskCreate": api.TodoTool, "TaskUpdate": api.TodoTool,
	"ExitPlanMode": api.PlanTool,
	"Agent":        api.AgentTool, "Task": api.AgentTool,
	"StructuredOutput": api.ReportTool,
}

var todoStates = map[string]api.TodoState{"pending": api.TodoOpen, "in_progress": api.TodoActive, "completed": api.TodoDone}

// taskNumber finds the id in "Task #1 created successfully".
var taskNumber = pattern.Lazy(`#(\S+)`)

// KindOf returns the kind of the tool with this name.
func KindOf(name string) api.ToolKind { return cmp.Or(kinds[name], api.OtherTool) }

// input has the fields of all tools whose calls have parts.
type input struct {
	Command, Content, Plan string
	File                   string `json:"file_path"`
	replacement
	Edits []replacement

	TaskID          string `json:"taskId"`
	Subject, Status string
	Todos           []struct{ Content, Status string }
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// Call describes a call that has no result yet.
func Call(id, name string, raw json.RawMessage) api.Tool {
	tool := api.Tool{ID: id, Name: name, Input: string(raw), Kind: KindOf(name), Label: name}
	if serverAndTool, isMCP := strings.CutPrefix(name, "mcp__"); isMCP {
		tool.Label = strings.Replace(serverAndTool, "__", ": ", 1)
	}
	read := func() (in input) {
		_ = json.Unmarshal(raw, &in) // Claude refuses a malformed call, whose Input is then all there is to show
		return in
	}
	switch tool.Kind {
	case api.ShellTool:
		tool.Command, tool.Shell = read().Command, strings.ToLower(name)
	case api.ReadTool:
		tool.Path = read().File
	case api.EditTool:
		in := read()
		tool.Path = in.File
		tool.Before, tool.After = in.edit()
	case api.PlanTool:
		tool.Plan = read().Plan
	case api.TodoTool:
		tool.Todo = read().todoChange(name)
	}
	return tool
}

// Finish adds its result to a call.
func Finish(tool *api.Tool, result string, failed bool) {
	tool.Done, tool.Result, tool.Failed = true, result, failed
	if tool.Todo.Action == api.AddTodo {
		if number := taskNumber().FindStringSubmatch(result); number != nil {
			tool.Todo.Item.ID = number[1]
		}
	}
}

func (in input) edit() (before, after string) {
	if len(in.Edits) == 0 {
		return in.Old, cmp.Or(in.New, in.Content)
	}
	var olds, news []string
	for _, edit := range in.Edits {
		olds, news = append(olds, wholeLines(edit.Old)), append(news, wholeLines(edit.New))
	}
	return strings.Join(olds, editGap), strings.Join(news, editGap)
}

func wholeLines(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

// todoChange covers both ways in which Claude keeps its list: one tool that replaces it, and two that change one task at a time.
func (in input) todoChange(name string) api.TodoChange {
	item := api.Todo{ID: in.TaskID, Text: in.Subject, State: todoStates[in.Status]}
	switch {
	case name == "TaskCreate":
		item.State = api.TodoOpen
		return api.TodoChange{Action: api.AddTodo, Item: item}
	case name == "TaskUpdate" && in.Status == "deleted":
		return api.TodoChange{Action: api.RemoveTodo, Item: item}
	case name == "TaskUpdate":
		return api.TodoChange{Action: api.UpdateTodo, Item: item}
	}
	items := []api.Todo{}
	for _, todo := range in.Todos {
		items = append(items, api.Todo{Text: todo.Content, State: cmp.Or(todoStates[todo.Status], api.TodoOpen)})
	}
	return api.TodoChange{Action: api.ReplaceTodos, List: api.NewTodoList(items)}
}
