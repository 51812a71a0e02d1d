package stream

import (
	"encoding/json"
	"strings"
)

// builtInTools are spelt as Claude needs them. It silently ignores a rule for "read".
var builtInTools = []string{
	"Agent", "AskUserQuestion", "Bash", "Edit", "EnterPlanMode", "EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep", "LSP",
	"Monitor", "NotebookEdit", "PowerShell", "Read", "SendMessage", "Skill", "Task", "TaskCreate", "TaskGet", "TaskList", "TaskOutput",
	"TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch", "Write",
}

// toolRules is list for tools' names, each with or without a pattern in brackets.
func toolRules(flag string) func(*Options, json.RawMessage) bool {
	return typed(func(o *Options, rules []string) bool {
		for i, rule := range rules {
			rules[i] = respell(rule)
		}
		return o.addList(flag, rules)
	})
}

func respell(rule string) string {
	name, pattern, hasPattern := strings.Cut(strings.TrimSpace(rule), "(")
	name = strings.TrimSpace(name)
	for _, known := range builtInTools {
		if strings.EqualFold(name, known) {
			name = known
		}
	}
	if hasPattern {
		return name + "(" + pattern
	}
	return name
}
