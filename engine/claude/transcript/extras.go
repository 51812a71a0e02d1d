package transcript

import (
	"strings"

	"kaiwu/engine/api"
	"kaiwu/internal/pattern"
)

const extrasEnd = "\n</attached>"

var (
	extrasStart = pattern.Lazy(`(?m)^ ?<attached to="([\w-]+)">\n`)
	imageChips  = pattern.Lazy(`^(\s*\[Image #\d+\])+ ?`)
)

// WithExtras returns a message as the model gets it. Its id stays in the transcript, where it leads back to the extras.
func WithExtras(id, text string, extras *api.Extras) string {
	if extras == nil {
		return text
	}
	var parts []string
	if len(extras.Attachments) > 0 {
		files := "The user attached these files:"
		for _, attachment := range extras.Attachments {
			files += "\n" + attachment.Path
		}
		parts = append(parts, files)
	}
	if comments := CommentsText(extras.Comments); comments != "" {
		parts = append(parts, comments)
	}
	return strings.TrimLeft(text+"\n\n", "\n") + `<attached to="` + id + "\">\n" + strings.Join(parts, "\n\n") + extrasEnd
}

// WithoutChips removes the marks that stand for the images at the start of a prompt.
func WithoutChips(text string) string { return imageChips().ReplaceAllString(text, "") }

// withoutTags returns a prompt that WithExtras made as plain text, and its id.
func withoutTags(text string) (plain, id string) {
	rest, tagged := strings.CutSuffix(text, extrasEnd)
	if !tagged {
		return text, ""
	}
	at := extrasStart().FindStringSubmatchIndex(WithoutChips(rest))
	if at == nil {
		return text, ""
	}
	rest = WithoutChips(rest)
	return rest[:at[0]] + rest[at[1]:], rest[at[2]:at[3]]
}
