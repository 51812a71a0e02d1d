package permission_test

import (
	"encoding/json"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/permission"
)

// The suggestions in this file have the forms that Claude Code 2.1.358 gives on Windows, and for its PowerShell tool.
const looserMode = `[{"type":"setMode","mode":"acceptEdits","destination":"session"}]`

func suggested(tool, content string) string {
	quoted, _ := json.Marshal(content)
	return `[{"type":"addRules","rules":[{"toolName":"` + tool + `","ruleContent":` + string(quoted) + `}],"behavior":"allow","destination":"localSettings"}]`
}

// asked returns the call in a hook's payload whose input has one field.
func asked(tool, field, value, suggestions string) permission.Call {
	input, _ := json.Marshal(map[string]string{field: value})
	return hooks.Parse([]byte(`{"hook_event_name":"PermissionRequest","cwd":"C:\\Work","tool_name":"` + tool +
		`","tool_input":` + string(input) + `,"permission_suggestions":` + suggestions + `}`)).Call()
}

func offeredRule(call permission.Call) string {
	for _, option := range call.Request("").Options {
		if option.ID == api.AllowSession {
			return option.Detail
		}
	}
	return ""
}

func TestAFilesRuleNamesJustThatFileOnAnySystem(t *testing.T) {
	for path, rule := range map[string]string{
		`C:\Work\a.txt`:      "Edit(//c/Work/a.txt)",
		`z:/我的 项目/图 (1).txt`: "Edit(//z/我的 项目/图 (1).txt)",
		`/srv/C:/a.txt`:      "Edit(//srv/C:/a.txt)",
		`C:\Work\[id].tsx`:   "",
		`C:a.txt`:            "",
		`\Work\a.txt`:        "",
		`\\?\C:\Work\a.txt`:  "",
		`\\server\share\a`:   "",
		`//server/share/a`:   "",
		`/srv/a\b`:           "",
		"/srv/a\nb":          "",
	} {
		for _, tool := range []string{"Write", "Edit"} {
			equal(t, "the rule for "+path, offeredRule(asked(tool, "file_path", path, looserMode)), rule)
		}
	}
}

func TestPowerShellIsShownAsACommandWithClaudesRule(t *testing.T) {
	const command = `.\build.ps1 -Name "图 (1)"`
	call := asked("PowerShell", "command", command, suggested("PowerShell", command))
	request := call.Request("")
	equal(t, "the kind", request.Tool, api.ShellTool)
	equal(t, "the detail", request.Detail, command)
	equal(t, "the rule that is shown", offeredRule(call), "PowerShell("+command+")")
	equal(t, "the rule for a later process", strings.Join(call.SessionRules(), " "), `PowerShell(.\\build.ps1 -Name "图 \(1\)")`)
	equal(t, "the decision", string(call.Decide(api.AnswerWith(request.ID, api.AllowSession))),
		`{"behavior":"allow","updatedPermissions":`+strings.Replace(suggested("PowerShell", command), "localSettings", "session", 1)+`}`)
}

func TestNoRuleIsOfferedForPowerShellThatClaudeWouldIgnore(t *testing.T) {
	call := asked("PowerShell", "command", "Set-Content a.txt hi", looserMode)
	equal(t, "the options", optionsOf(call.Request("")), api.Allow+" "+api.Deny)
}
