package api

import "encoding/json"

// Tool is a tool call and, once it is Done, its result. It can be compared with ==, so it holds no slices or pointers.
type Tool struct {
	// ID is Claude's, which an Agent refers to.
	ID string `json:"id"`
	// Name and Input are Claude's own, and may change with any release. Clients go by Kind and its parts.
	Name   string `json:"name"`
	Input  string `json:"input"` // JSON
	Result string `json:"result"`
	Done   bool   `json:"done"`
	Failed bool   `json:"failed"`

	Kind ToolKind `json:"kind"`
	// Label is the name to show.
	Label string `json:"label"`
	// Command is what a ShellTool runs, and Shell the language that it is written in.
	Command string `json:"command,omitempty"`
	Shell   string `json:"shell,omitempty"`
	// Path is the file of a ReadTool or an EditTool.
	Path string `json:"path,omitempty"`
	// An EditTool replaces Before with After. Before is empty when it writes a whole file.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Plan is the Markdown of a PlanTool.
	Plan string `json:"plan,omitempty"`
	// Todo is what a TodoTool does.
	Todo TodoChange `json:"todo,omitzero"`
}

// Brief returns the call without its input, parts and result, which take most of the memory.
func (t Tool) Brief() Tool {
	return Tool{ID: t.ID, Name: t.Name, Done: t.Done, Failed: t.Failed, Kind: t.Kind, Label: t.Label}
}

// ToolKind says what a tool does, whatever Claude calls it.
type ToolKind string

// The kinds of tool.
const (
	ShellTool ToolKind = "shell"
	ReadTool  ToolKind = "read"
	EditTool  ToolKind = "edit"
	TodoTool  ToolKind = "todo"
	// PlanTool presents a plan for approval.
	PlanTool ToolKind = "plan"
	// AgentTool starts a subagent or a teammate.
	AgentTool ToolKind = "agent"
	// ReportTool hands in the findings of a review run.
	ReportTool ToolKind = "report"
	OtherTool  ToolKind = "other"
)

// TodoChange is one change to Claude's to-do list.
type TodoChange struct {
	Action TodoAction `json:"action"`
	// Item is the one that is added, updated or removed. In an update, an empty field stays as it was.
	Item Todo `json:"item,omitzero"`
	// List is the new list, for ReplaceTodos.
	List TodoList `json:"list,omitempty"`
}

// TodoAction says how a to-do list changes.
type TodoAction string

// The changes to a to-do list.
const (
	ReplaceTodos TodoAction = "replace"
	AddTodo      TodoAction = "add"
	UpdateTodo   TodoAction = "update"
	RemoveTodo   TodoAction = "remove"
)

// Todo is an item of the to-do list.
type Todo struct {
	ID    string    `json:"id,omitempty"`
	Text  string    `json:"text,omitempty"`
	State TodoState `json:"state,omitempty"`
}

// TodoState is how far an item has come.
type TodoState string

// The states of an item.
const (
	TodoOpen   TodoState = "open"
	TodoActive TodoState = "active"
	TodoDone   TodoState = "done"
)

// TodoList is a []Todo in JSON. It is a string so that a Tool stays comparable.
type TodoList string

// NewTodoList packs the items.
func NewTodoList(items []Todo) TodoList {
	packed, _ := json.Marshal(items) // strings always encode
	return TodoList(packed)
}

// Items unpacks the list.
func (l TodoList) Items() (items []Todo) {
	_ = json.Unmarshal([]byte(l), &items) // the empty string is the empty list
	return items
}
