package markdown

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// longestObject bounds the time that goes into taking an object apart.
const longestObject = 256 << 10

// Fields returns a block that shows a JSON object as named values. Any other text is shown as it is.
func Fields(object string) CodeBlock {
	if !strings.HasPrefix(object, "{") || len(object) > longestObject || !json.Valid([]byte(object)) {
		return CodeBlock{Code: object}
	}
	var fields strings.Builder
	writeFields(&fields, "", json.RawMessage(object))
	return CodeBlock{Code: strings.TrimSpace(fields.String()), Whole: object}
}

func writeFields(out *strings.Builder, indent string, value json.RawMessage) {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	word := string(value)
	switch {
	case json.Unmarshal(value, &object) == nil && object != nil:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			fmt.Fprintf(out, "\n%s%s: ", indent, name)
			writeFields(out, indent+"  ", object[name])
		}
	case json.Unmarshal(value, &list) == nil && list != nil:
		for i, item := range list {
			fmt.Fprintf(out, "\n%s%d. ", indent, i+1)
			writeFields(out, indent+"  ", item)
		}
	default:
		_ = json.Unmarshal(value, &word)                             // a number or a truth value reads well as it is
		out.WriteString(strings.ReplaceAll(word, "\n", "\n"+indent)) // so that no line of it passes for a field
	}
}
