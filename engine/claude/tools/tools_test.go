package tools

import (
	"encoding/json"
	"testing"

	"kaiwu/engine/api"
)

func TestACallHasTheKindAndPartsOfItsTool(t *testing.T) {
	todo := func(action api.TodoAction, item api.Todo) api.Tool {
		return api.Tool{Kind: api.TodoTool, Todo: api.TodoChange{Action: action, Item: item}}
	}
	for _, c := range []struct {
		name, input string
		want        api.Tool
	}{
		{"Bash", `{"command":"ls"}`, api.Tool{Kind: api.ShellTool, Command: "ls", Shell: "bash"}},
		{"PowerShell", `{"command":"dir"}`, api.Tool{Kind: api.ShellTool, Command: "dir", Shell: "powershell"}},
		{"Read", `{"file_path":"/图.png"}`, api.Tool{Kind: api.ReadTool, Path: "/图.png"}},
		{"Edit", `{"file_path":"/a","old_string":"x","new_string":"y"}`, api.Tool{Kind: api.EditTool, Path: "/a", Before: "x", After: "y"}},
		{"Write", `{"file_path":7,"content":"y"}`, api.Tool{Kind: api.EditTool, After: "y"}},
		{"MultiEdit", `{"edits":[{"old_string":"a","new_string":"A"},{"old_string":"b\n"}]}`, api.Tool{Kind: api.EditTool, Before: "a\n⋯\nb\n", After: "A\n⋯\n"}},
		{"ExitPlanMode", `{"plan":"# Go"}`, api.Tool{Kind: api.PlanTool, Plan: "# Go"}},
		{"TaskCreate", `{"subject":"Write it"}`, todo(api.AddTodo, api.Todo{ID: "12", Text: "Write it", State: api.TodoOpen})},
		{"TaskUpdate", `{"taskId":"1","status":"in_progress"}`, todo(api.UpdateTodo, api.Todo{ID: "1", State: api.TodoActive})},
		{"TaskUpdate", `{"taskId":"1","status":"deleted"}`, todo(api.RemoveTodo, api.Todo{ID: "1"})},
		{"TodoWrite", `{"todos":[{"content":"Only","status":"completed"}]}`, api.Tool{Kind: api.TodoTool, Todo: api.TodoChange{
			Action: api.ReplaceTodos, List: api.NewTodoList([]api.Todo{{Text: "Only", State: api.TodoDone}}),
		}}},
		{"mcp__db__run__sql", `{"command":"select 1"}`, api.Tool{Kind: api.OtherTool, Label: "db: run__sql"}},
		{"Bash", `not JSON`, api.Tool{Kind: api.ShellTool, Shell: "bash"}},
	} {
		const result = "Task #12 created successfully"
		got, want := Call("id", c.name, json.RawMessage(c.input)), c.want
		Finish(&got, result, false)
		want.ID, want.Name, want.Input, want.Result, want.Done = "id", c.name, c.input, result, true
		if want.Label == "" {
			want.Label = c.name
		}
		if got != want {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
		if brief := (api.Tool{ID: "id", Name: c.name, Kind: want.Kind, Label: want.Label, Done: true}); got.Brief() != brief {
			t.Errorf("in brief: %+v", got.Brief())
		}
	}
}
