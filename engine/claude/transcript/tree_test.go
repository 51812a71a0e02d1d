package transcript

import (
	"fmt"
	"strings"
	"testing"
)

func bare(id, parent, kind, subtype string) string {
	return fmt.Sprintf(`{"type":%q,"subtype":%q,"uuid":%q,"parentUuid":%q}`+"\n", kind, subtype, id, parent)
}

func bashCall(id, parent, command string) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":%q,"parentUuid":%q,"message":{"id":"calls",`+
		`"content":[{"type":"tool_use","id":"t%[1]s","name":"Bash","input":{"command":%[3]q}}]}}`+"\n", id, parent, command)
}

func callResult(id, call string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"parentUuid":%q,"message":{"content":[{"type":"tool_result","tool_use_id":"t%[2]s"}]}}`+"\n", id, call)
}

func TestAllThatWasSaidAndNotRewoundIsShown(t *testing.T) {
	failure := func(id, parent string) string { return bare(id, parent, "system", "api_error") }
	progress := func(id, parent string) string { return bare(id, parent, "progress", "") }
	one := typed("1", "", "one")
	for name, c := range map[string]struct {
		lines []string
		shown string
	}{
		"the chain goes on from an error beside the reply": {
			[]string{one, answer("2", "1", "reply"), failure("e", "1"), typed("3", "e", "two")}, "one reply two"},
		"a turn of many steps is beside errors": {
			[]string{one, bashCall("a", "1", "ls"), callResult("ra", "a"), answer("2", "ra", "reply"), failure("e", "1"), failure("f", "e"), typed("3", "f", "two")},
			"one ls reply two"},
		"an error is the last record": {[]string{one, answer("2", "1", "reply"), failure("e", "1")}, "one reply"},
		"parallel calls are chained through progress": {
			[]string{one, bashCall("a", "1", "ls"), progress("p", "a"), bashCall("b", "p", "pwd"), progress("q", "b"), bashCall("c", "q", "id"),
				callResult("rc", "c"), callResult("rb", "b"), callResult("ra", "a"), answer("2", "ra", "reply")}, "one ls pwd id reply"},
		"progress comes long after its call": {
			[]string{one, bashCall("a", "1", "ls"), callResult("ra", "a"), typed("2", "ra", "two"), answer("3", "2", "reply"), progress("p", "a")}, "one ls two reply"},
		"the chain starts again with a reply": {[]string{one, answer("2", "", "reply"), typed("3", "2", "two")}, "one reply two"},
		"the chain starts again twice": {
			[]string{one, answer("2", "1", "reply"), typed("3", "", "two"), bare("4", "", "attachment", ""), typed("5", "4", "three")}, "one reply two three"},
		"a rewound prompt follows a reply that is beside an error": {
			[]string{one, answer("2", "1", "reply"), failure("e", "1"), typed("x", "2", "dropped"), answer("y", "x", "dropped"), typed("3", "e", "two")}, "one reply two"},
		"a reply is replaced by another": {[]string{one, answer("x", "1", "dropped"), answer("2", "1", "reply")}, "one reply"},
		"a rewind comes before the chain starts again": {
			[]string{one, bare("n", "1", "attachment", ""), typed("x", "n", "dropped"), answer("y", "x", "dropped"), typed("2", "1", "two"), typed("3", "", "three")}, "one two three"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFile(t)
			f.add(strings.Join(c.lines, ""))
			f.shows(strings.Fields(c.shown)...)
			for cut := range c.lines {
				agreesAtEveryStep(t, strings.Join(c.lines[:cut], "")+padding(2*shortestStep)+strings.Join(c.lines[cut:], ""))
			}
		})
	}
}
