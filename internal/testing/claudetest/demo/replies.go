package main

import (
	"fmt"
	"strings"

	"kaiwu/internal/testing/claudetest"
)

const tour = `I am a **scripted model**, but everything around me is real: this is one Claude Code, shared by the app and the terminal.

| Send | To see |
|---|---|
| ` + "`run`" + ` | a permission request, which either side can answer |
| ` + "`ask`" + ` | a question |
| ` + "`slow`" + ` | a long turn, to steer or interrupt |

Leave half a sentence in the terminal and send from the app: the message waits, and your typing is left alone.`

const question = `@tool AskUserQuestion {"questions":[{"question":"Which language should the greeter use?","header":"Language",` +
	`"multiSelect":false,"options":[{"label":"English","description":"Hello"},{"label":"中文","description":"你好"}]}]}`

// improvise returns the script for a prompt. One that starts with a step is its own script.
func improvise(prompt claudetest.Prompt) string {
	text := strings.TrimSpace(prompt.LastText())
	switch strings.ToLower(text) {
	case "":
		return stream("This came back:\n\n```\n"+strings.Join(prompt.ToolResults, "\n")+"\n```", 60)
	case "run":
		return claudetest.Steps("@say I will run the greeter, if you allow it.", claudetest.Bash("sh greet.sh Kaiwu"))
	case "ask":
		return question
	case "slow":
		var steps strings.Builder
		for step := 1; step <= 30; step++ {
			fmt.Fprintf(&steps, "%d. Still working. Send something now, or interrupt me.\n", step)
		}
		return stream(steps.String(), 1000)
	}
	if strings.HasPrefix(text, "@") {
		return text
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	return stream(fmt.Sprintf("> %.200s\n\n%s", firstLine, tour), 80)
}

// stream returns the steps that say text line by line, with a pause of so many milliseconds.
func stream(text string, pause int) string {
	var steps []string
	for line := range strings.Lines(text) {
		steps = append(steps, "@say "+strings.TrimRight(line, "\n"), fmt.Sprint("@sleep ", pause))
	}
	return claudetest.Steps(steps...)
}
