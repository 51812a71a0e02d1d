package hooks

import (
	"context"
	"io"
	"os"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
)

// GuardTime is how long Claude waits for an engine that may have to stop a prompt, or delay a tool call or a turn's end.
const GuardTime = 5 * time.Second

// reportTime is how long it waits for other events to be taken. An engine that is stalled reads them later.
const reportTime = 250 * time.Millisecond

// Main is `kaiwu hook DATA_DIR SESSION EVENT`. Whatever goes wrong, it prints
// nothing and succeeds: with no engine, Claude works as it does without Kaiwu.
func Main(args []string) int {
	payload, err := io.ReadAll(os.Stdin)
	if err != nil || len(args) != 3 {
		return 0
	}
	patience := reportTime
	switch args[2] {
	case PermissionRequest, Elicitation:
		patience = requestSeconds * time.Second
	case SessionStart, UserPromptSubmit, PreToolUse, Stop, StopFailure:
		patience = GuardTime
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	engine := &client.Client{Home: homedir.At(args[0])}
	reply, _ := api.Hook.Call(ctx, engine, api.HookCall{Ref: api.Ref{Session: args[1]}, Payload: payload})
	_, _ = os.Stdout.Write(reply.Output)
	return 0
}
