package claudetest

import (
	"os"
	"path/filepath"
	"sync"
)

// The tools of the server that AddMCPServer sets up.
const (
	// EchoTool answers "echo got " and its input.
	EchoTool = "mcp__shop__echo"
	// PayTool answers "pay got " and its input. It is marked as needing a person's consent for each call.
	PayTool = "mcp__shop__pay"
	// AskTool puts its input to the user as an elicitation, and answers with the action and the content that came back.
	AskTool = "mcp__shop__ask"
)

var buildMCPServer = sync.OnceValues(func() (string, error) { return build("./internal/testing/claudetest/mcpserver", false) })

// AddMCPServer gives the user an MCP server named "shop" in every folder. Call it while no Claude runs.
func (u *User) AddMCPServer() {
	u.w.t.Helper()
	built, err := buildMCPServer()
	u.w.Check(err)
	program := filepath.Join(u.w.Bin, "shop"+exe)
	if err := place(built, program); !os.IsExist(err) { // a lived-in home has it already
		u.w.Check(err)
	}
	u.SetClaudeState("mcpServers", `{"shop":{"command":`+quote(program)+`,"alwaysLoad":true}}`)
}
