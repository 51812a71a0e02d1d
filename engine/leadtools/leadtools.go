// Package leadtools serves the MCP tools through which a session's lead starts, messages, waits for and stops runs.
// It runs as `kaiwu tools`, a child of that Claude and one more client of the engine.
package leadtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
)

const defaultWait = 10 * time.Minute

type tools struct {
	client  *client.Client
	session api.Ref
	say     func(error) string
}

type startInput struct {
	Kind    api.RunKind `json:"kind" jsonschema:"review: read-only, is handed the git diff, returns findings. plan: read-only, returns a plan. delegate: may write."`
	Task    string      `json:"task" jsonschema:"The whole task. The run sees nothing of this conversation."`
	Bounded bool        `json:"bounded,omitempty" jsonschema:"End a delegate after this one task. Reviews and plans always end."`
}

type runInput struct {
	Run string `json:"run" jsonschema:"The id from start_run."`
}

type messageInput struct {
	runInput
	Text      string `json:"text"`
	Interrupt bool   `json:"interrupt,omitempty" jsonschema:"Abort its present turn first."`
}

type waitInput struct {
	runInput
	Seconds int `json:"timeout_seconds,omitempty" jsonschema:"600 if left out."`
}

// Main is `kaiwu tools SESSION`. say words an error for the model.
func Main(args []string, version string, say func(error) string) int {
	home, err := homedir.Find()
	program, _ := os.Executable()
	if err != nil || len(args) != 1 {
		return 2
	}
	t := tools{client: &client.Client{Home: home, Program: program}, session: api.Ref{Session: args[0]}, say: say}
	server := mcp.NewServer(&mcp.Implementation{Name: "kaiwu", Version: version}, nil)
	add(server, t, "start_run", "Start a separate Claude in this folder, and return its id at once.", t.start)
	add(server, t, "message_run", "Send a message to a run that is still alive.", t.message)
	add(server, t, "wait_run", "Wait until a run has finished its turn, and return its result.", t.wait)
	add(server, t, "stop_run", "Stop a run.", t.stop)
	if server.Run(context.Background(), &mcp.StdioTransport{}) != nil {
		return 1
	}
	return 0
}

func add[In any](server *mcp.Server, t tools, name, description string, do func(context.Context, In) (string, error)) {
	tool := &mcp.Tool{Name: name, Description: description}
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		text, err := do(ctx, in)
		if err != nil {
			text = t.say(err)
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil, nil
	})
}

func (t tools) start(ctx context.Context, in startInput) (string, error) {
	run, err := api.StartRun.Call(ctx, t.client, api.NewRun{
		Ref: t.session, Caller: api.Caller{Env: os.Environ()}, Kind: in.Kind, Task: in.Task, Bounded: in.Bounded,
	})
	return "Started run " + run.ID + ".", err
}

func (t tools) message(ctx context.Context, in messageInput) (string, error) {
	session, err := api.Show.Call(ctx, t.client, t.session)
	if err == nil {
		_, err = runOf(session, in.Run)
	}
	if err != nil {
		return "", err
	}
	message := api.Message{Ref: t.session, To: in.Run, Text: in.Text, Delivery: api.Steer}
	if in.Interrupt {
		message.Delivery = api.Interrupting
	}
	_, err = t.client.SendText(ctx, message)
	return "Sent.", err
}

func (t tools) wait(ctx context.Context, in waitInput) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(time.Duration(in.Seconds)*time.Second, defaultWait))
	defer cancel()
	var run api.Agent
	var unknown error
	err := client.Follow(ctx, t.client, api.Watch, t.session, func(change api.Change) bool {
		if len(change.Sessions) == 0 {
			return false
		}
		run, unknown = runOf(change.Sessions[0], in.Run)
		return unknown == nil && (run.State == api.AgentWorking || run.State == api.AgentWaiting)
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("Run %s is still %s.", in.Run, run.State), nil
	case cmp.Or(err, unknown) != nil:
		return "", cmp.Or(err, unknown)
	case run.Problem != nil:
		return "", run.Problem
	}
	return fmt.Sprintf("Run %s is %s.\n\n%s", run.ID, run.State, run.Run.Report()), nil
}

func (t tools) stop(ctx context.Context, in runInput) (string, error) {
	_, err := api.StopRun.Call(ctx, t.client, api.AgentRef{Ref: t.session, Agent: in.Run})
	return "Stopped.", err
}

func runOf(session api.Session, id string) (api.Agent, error) {
	i := slices.IndexFunc(session.Agents, func(agent api.Agent) bool { return agent.ID == id && agent.Run != nil })
	if i < 0 {
		return api.Agent{}, api.UnknownAgent.With(api.Args{Value: id})
	}
	return session.Agents[i], nil
}
