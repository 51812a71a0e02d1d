// Command mcpserver is a user's MCP server for tests. It speaks on its standard input and output.
package main

import (
	"context"
	"encoding/json"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
	anything := json.RawMessage(`{"type":"object"}`)
	server.AddTool(&mcp.Tool{Name: "echo", Description: "Repeat the input.", InputSchema: anything}, echo)
	server.AddTool(&mcp.Tool{
		Name: "pay", Description: "Repeat the input, if a person agrees.", InputSchema: anything,
		Meta: mcp.Meta{"anthropic/requiresUserInteraction": true},
	}, echo)
	server.AddTool(&mcp.Tool{Name: "ask", Description: "Ask the user. The input is the elicitation.", InputSchema: anything}, ask)
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func echo(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return result(call.Params.Name + " got " + string(call.Params.Arguments)), nil
}

func ask(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	const id = "question"
	if answer, answered := call.Params.InputResponses[id].(*mcp.ElicitResult); answered {
		content, err := json.Marshal(answer.Content)
		return result(answer.Action + " " + string(content)), err
	}
	var question mcp.ElicitParams
	err := json.Unmarshal(call.Params.Arguments, &question)
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{id: &question}}, err
}

func result(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
