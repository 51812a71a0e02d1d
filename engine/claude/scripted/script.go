package scripted

import (
	"context"
	"strconv"
	"strings"
	"time"

	"kaiwu/internal/pattern"
)

const longestEcho = 200

var forwarded = pattern.Lazy(`(?s)^<kaiwu-relay>.*?<to>(.*?)</to>\n<message>\n(.*)\n</message>`)

// play answers a prompt. Lines of the script are steps, taken in order:
//
//	@say TEXT        reply with TEXT, in which \n is a line break
//	@tool NAME JSON  call a tool
//	@opentool        begin a tool call and never finish its input
//	@gate NAME       wait for Model.Open(NAME)
//	@sleep MS        wait
//	@fail STATUS     answer with an API error; with "now" after it, Claude is told not to try again
//
// A script with no steps is echoed. An empty one, as for tool results, gets "DONE".
func (m *Model) play(ctx context.Context, out *reply, text string) {
	if text == "" {
		out.say("DONE")
		out.finish()
		return
	}
	// Like a real lead, it passes on what Kaiwu asks it to.
	if forward := forwarded().FindStringSubmatch(text); forward != nil {
		text = `@tool SendMessage {"summary":"from the user","to":` + Quote(forward[1]) + `,"message":` + Quote(forward[2]) + `}`
	}
	for line := range strings.Lines(text) {
		step, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		number, _ := strconv.Atoi(argument)
		switch step {
		case "@say":
			out.say(strings.ReplaceAll(argument, `\n`, "\n") + "\n")
		case "@tool":
			name, input, _ := strings.Cut(argument, " ")
			out.callTool(name, input)
		case "@opentool":
			out.beginTool("Write", "{")
		case "@gate":
			wait(ctx, m.gate(argument))
		case "@sleep":
			wait(ctx, time.After(time.Duration(number)*time.Millisecond))
		case "@fail":
			code, when, _ := strings.Cut(argument, " ")
			status, _ := strconv.Atoi(code)
			out.fail(status, when == "now")
			return
		}
	}
	if !out.begun {
		runes := []rune(text)
		out.say("ECHO " + string(runes[:min(len(runes), longestEcho)]))
	}
	out.finish()
}

func wait[T any](ctx context.Context, until <-chan T) {
	select {
	case <-until:
	case <-ctx.Done():
	}
}

// Steps joins steps into one message.
func Steps(steps ...string) string { return strings.Join(steps, "\n") }

// Say is the step that replies with one line.
func Say(line string) string { return "@say " + line }

// Gate is the step that waits for Model.Open.
func Gate(name string) string { return "@gate " + name }

// Bash is the step that runs a shell command.
func Bash(command string) string { return `@tool Bash {"command":` + Quote(command) + `}` }

// Write is the step that writes a file.
func Write(path, content string) string {
	return `@tool Write {"file_path":` + Quote(path) + `,"content":` + Quote(content) + `}`
}

// Subagent is the step that starts a subagent, whose prompt is a script too.
func Subagent(script string) string {
	return `@tool Agent {"description":"helper","subagent_type":"general-purpose","prompt":` + Quote(script) + `}`
}
