// Package permission turns Claude's request to use a tool into an api.Request, and the answer into Claude's decision.
// Questions and plan approvals come the same way as permission prompts. It does the same for an MCP server's elicitation.
package permission

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/tools"
)

const (
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
)

// Call is a tool call that Claude asks about.
type Call struct {
	Tool        string
	Input       json.RawMessage
	Suggestions json.RawMessage
	// Limits is nil for a call that a hook reports: Claude tells hooks nothing of them.
	Limits *Limits
}

// Limits are what Claude says about how a call may be allowed.
type Limits struct {
	Reason      string `json:"decision_reason"`
	ReasonType  string `json:"decision_reason_type"`
	NeedsPerson bool   `json:"requires_user_interaction"`
	DefaultToNo bool   `json:"default_to_no"`
	NoRule      bool   `json:"suppress_always_allow_rule"`
}

// careful reports whether the call must not be allowed with one tap. A hook has just one sign of that:
// for such a call, Claude suggests no way to allow its like from now on.
func (c Call) careful() bool {
	if c.Limits == nil {
		return len(c.suggestions()) == 0
	}
	return c.Limits.NeedsPerson || c.Limits.DefaultToNo || c.Limits.ReasonType == "safetyCheck"
}

// HookMayNotAllow reports whether the call may be one for which Claude ignores a hook's "allow".
// It does so for an MCP tool that is marked "anthropic/requiresUserInteraction".
func (c Call) HookMayNotAllow() bool { return c.isMCP() && c.careful() }

func (c Call) isMCP() bool { return strings.HasPrefix(c.Tool, "mcp__") }

// input has the fields of Claude's own tools that are shown in a form of their own.
type input struct {
	Command     string `json:"command"`
	Unsandboxed bool   `json:"dangerouslyDisableSandbox"`
	FilePath    string `json:"file_path"`
	Content     string `json:"content"`
	OldString   string `json:"old_string"`
	NewString   string `json:"new_string"`
	ReplaceAll  bool   `json:"replace_all"`
	Plan        string `json:"plan"`
	Questions   []struct {
		Question    string `json:"question"`
		MultiSelect bool   `json:"multiSelect"`
		Options     []struct {
			Label       string `json:"label"`
			Description string `json:"description"`
		} `json:"options"`
	} `json:"questions"`
}

func (c Call) input() input {
	var in input
	_ = json.Unmarshal(c.Input, &in) // another tool's fields of the same name are not used
	return in
}

// Request returns the call as a request with a new id.
func (c Call) Request(agent string) api.Request {
	request := api.Request{ID: api.NewRequestID(), Agent: agent}
	switch in := c.input(); {
	case c.Tool == questionTool && len(in.Questions) > 0:
		request.Kind, request.Questions = api.QuestionRequest, in.questions()
		request.Title, request.Options = request.Questions[0].Text, request.Questions[0].Options
	case c.Tool == planTool:
		title, _, _ := strings.Cut(strings.TrimLeft(in.Plan, "# \n"), "\n")
		request.Kind, request.Title, request.Detail = api.PlanRequest, title, in.Plan
		if title == "" {
			request.Title = c.Tool
		}
		request.Options = []api.Option{{ID: api.Approve}, {ID: api.Revise}}
	default:
		request.Kind, request.Title, request.Detail = api.PermissionRequest, c.Tool, c.detail(in)
		request.Tool = tools.KindOf(c.Tool)
		request.Careful, request.Options = c.careful(), []api.Option{{ID: api.Allow}}
		if c.Limits != nil {
			request.Reason = ansi.Strip(c.Limits.Reason)
		}
		if rules := c.sessionRules(); len(rules) > 0 {
			request.Options = append(request.Options, api.Option{ID: api.AllowSession, Detail: describe(rules)})
		}
		request.Options = append(request.Options, api.Option{ID: api.Deny})
	}
	return request
}

func (in input) questions() []api.Question {
	var questions []api.Question
	for _, asked := range in.Questions {
		question := api.Question{Text: asked.Question, Multiple: asked.MultiSelect, Options: []api.Option{}}
		for i, option := range asked.Options {
			question.Options = append(question.Options, api.Option{ID: strconv.Itoa(i + 1), Label: option.Label, Detail: option.Description})
		}
		questions = append(questions, question)
	}
	return questions
}

func (c Call) detail(in input) string {
	switch {
	case tools.KindOf(c.Tool) == api.ShellTool && in.Unsandboxed:
		return in.Command + "\n# dangerouslyDisableSandbox"
	case tools.KindOf(c.Tool) == api.ShellTool:
		return in.Command
	case c.Tool == "Write":
		return in.FilePath + "\n" + marked("+", in.Content)
	case c.Tool == "Edit" && !in.ReplaceAll:
		return in.FilePath + "\n" + marked("-", in.OldString) + marked("+", in.NewString)
	}
	var whole bytes.Buffer
	if json.Indent(&whole, c.Input, "", "  ") != nil {
		return string(c.Input)
	}
	return whole.String()
}

func marked(mark, text string) string {
	var diff strings.Builder
	for line := range strings.Lines(text) {
		diff.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return diff.String()
}
