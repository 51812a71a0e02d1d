package claudetest

import (
	"context"
	"strconv"
	"strings"
	"time"
)

const longestEcho = 200

// play answers a prompt. Lines of its last text are steps, taken in order:
//
//	@say TEXT        reply with TEXT, in which \n is a line break
//	@tool NAME JSON  call a tool
//	@gate NAME       wait for Model.Open(NAME)
//	@sleep MS        wait
//	@fail STATUS     answer with an API error
//
// A prompt with no steps is echoed, and tool results get "DONE".
func (m *Model) play(ctx context.Context, out *reply, prompt Prompt) {
	if len(prompt.Texts) == 0 {
		out.say("DONE")
		out.finish()
		return
	}
	text := prompt.Texts[len(prompt.Texts)-1]
	for line := range strings.Lines(text) {
		step, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		number, _ := strconv.Atoi(argument)
		switch step {
		case "@say":
			out.say(strings.ReplaceAll(argument, `\n`, "\n") + "\n")
		case "@tool":
			name, input, _ := strings.Cut(argument, " ")
			out.callTool(name, input)
		case "@gate":
			wait(ctx, m.gate(argument))
		case "@sleep":
			wait(ctx, time.After(time.Duration(number)*time.Millisecond))
		case "@fail":
			out.fail(number)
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
