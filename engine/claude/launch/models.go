package launch

import (
	"strings"

	"kaiwu/internal/pattern"
)

var (
	modelAlias = pattern.Lazy(`(?i)^(default|best|opus|opusplan|sonnet|haiku|fable)(\[1m\])?$`)
	modelID    = pattern.Lazy(`^claude-|[0-9/]`)
	modelParts = pattern.Lazy(`^claude-([a-z]+)-(\d+)(?:-(\d{1,2}))?(?:-\d{8})?$`)
)

// LooksLikeModel reports whether name is an alias of Claude's or has the shape of some provider's model id.
// Claude itself takes any word.
func LooksLikeModel(name string) bool {
	return modelAlias().MatchString(name) || (modelID().MatchString(name) && !strings.ContainsAny(name, " \t\n"))
}

// PickerRowIs reports whether a row of the model picker stands for the model with this alias or id.
func PickerRowIs(model, label, detail string) bool {
	label = strings.TrimSuffix(label, " (recommended)")
	if strings.EqualFold(label, model) {
		return true
	}
	parts := modelParts().FindStringSubmatch(model)
	if parts == nil || !strings.EqualFold(label, parts[1]) {
		return false
	}
	name, _, _ := strings.Cut(detail, " ·")
	return strings.EqualFold(name, strings.TrimSuffix(parts[1]+" "+parts[2]+"."+parts[3], "."))
}
