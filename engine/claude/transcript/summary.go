package transcript

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const summaryColumns = 200

// Summarize returns one line that says what a tool call is about, without the tool's name.
func Summarize(tool string, input json.RawMessage) string {
	var in struct {
		Command, Pattern, URL, Query, Skill, Path string
		Subject, Description, Summary, To, Plan   string

		File      string `json:"file_path"`
		Notebook  string `json:"notebook_path"`
		Questions []struct{ Question string }
	}
	_ = decodeLeniently(input, &in) // input that cannot be read is shown as it is
	line := cmp.Or(in.Command, in.File, in.Notebook, in.Pattern, in.URL, in.Query, in.Skill, in.Path,
		in.Subject, in.Description, in.Plan)
	switch {
	case len(in.Questions) > 0:
		line = in.Questions[0].Question
	case tool == "SendMessage":
		line = "@" + in.To + " " + in.Summary
	case line == "" && string(input) != "{}":
		line = string(input)
	}
	return oneLine(line)
}

func oneLine(line string) string {
	// Cut first: it may be a whole file.
	line = strings.ToValidUTF8(line[:min(len(line), 16*summaryColumns)], "")
	return ansi.Truncate(strings.Join(strings.Fields(ansi.Strip(line)), " "), summaryColumns, "…")
}
