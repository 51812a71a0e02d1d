package stream

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"kaiwu/engine/api"
)

const resting = `{"type":"system","subtype":"session_state_changed","state":"idle"}` + "\n"

// capture is the output of Claude Code 2.1.358 for a turn that says a line, asks to run a command, and is denied.
func capture(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/2.1.358-denied-tool.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func kindsOf(output io.Reader) (kinds []Kind) {
	for event := range Events(output) {
		if event.Kind != Changed {
			kinds = append(kinds, event.Kind)
		}
	}
	return kinds
}

func TestATurnReadsTheSameWithEitherLineEnding(t *testing.T) {
	want := []Kind{
		Working, Queued, Started, TurnBegan, BlockBegan, Delta, Finished, BlockBegan, Finished, Working, Asked, Working,
		Finished, BlockBegan, Delta, Finished, TurnEnded, Resting,
	}
	for _, ending := range []string{"\n", "\r\n"} {
		if got := kindsOf(bytes.NewReader(bytes.ReplaceAll(capture(t), []byte("\n"), []byte(ending)))); !slices.Equal(got, want) {
			t.Errorf("with %q the events are %v", ending, got)
		}
	}
}

func TestALineOverTheLimitIsSkipped(t *testing.T) {
	line := `{"type":"control_cancel_request","request_id":"` + strings.Repeat("x", longestLine+1<<20) + "\"}\n"
	if got := kindsOf(strings.NewReader(line + resting)); !slices.Equal(got, []Kind{Garbled, Resting}) {
		t.Errorf("the events are %v", got)
	}
}

func FuzzNoOutputSpoilsTheNextLine(f *testing.F) {
	for line := range bytes.Lines(capture(f)) {
		f.Add(line)
		f.Add(line[:len(line)/2])
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		var last Event
		for last = range Events(strings.NewReader(string(output) + "\n" + resting)) {
			if !utf8.ValidString(last.Text) {
				t.Errorf("the text is %q", last.Text)
			}
			// One malformed line would end Claude.
			if last.Kind == Asked {
				request := last.Call.Request(last.Agent)
				for _, option := range request.Options {
					line := Decision(last.ID, last.Call.DecideWithInput(api.AnswerWith(request.ID, option.ID)))
					if !json.Valid(line) || bytes.Count(line, []byte("\n")) != 1 {
						t.Errorf("the answer is %q", line)
					}
				}
			}
		}
		if last.Kind != Resting {
			t.Errorf("the last event is %+v", last)
		}
	})
}

func TestPrepareKeepsWordsAndDropsControlBytes(t *testing.T) {
	if got := Prepare("a\tb\r\n\x1b[31mc\x00", false); got != "a\tb\n[31mc" {
		t.Errorf("the text is %q", got)
	}
}

func TestOptionsBecomeFlags(t *testing.T) {
	for object, want := range map[string][]string{
		``:                           nil,
		`{"agent": null}`:            nil,
		`{"strictMcpConfig": false}`: nil,
		`{"MAX_TURNS": 3.0, "max-budget-usd": 0.5}`:                     {"--max-turns=3", "--max-budget-usd=0.5"},
		`{"tools": [], "agent": "--resume"}`:                            {"--tools=", "--agent=--resume"},
		`{"additionalDirectories": ["a,b", "丙"]}`:                       {"--add-dir=a,b", "--add-dir=丙"},
		`{"disallowedTools": [" read", "BASH (rm *)", "mcp__a__read"]}`: {"--disallowedTools=Read,Bash(rm *),mcp__a__read"},
		`{"systemPrompt": {"append": "Hi"}}`:                            {"--append-system-prompt=Hi"},
	} {
		options, err := ParseOptions(object)
		if flags, _ := options.Flags(t.TempDir()); err != nil || !reflect.DeepEqual(flags, want) {
			t.Errorf("%s gives %q, %v", object, flags, err)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for object, want := range map[string]api.Problem{
		`[]`:                               {Code: api.OptionsMalformed},
		`{"maxTurns": 1} {}`:               {Code: api.OptionsMalformed},
		`{"extraArgs": {}}`:                {Code: api.OptionNotAllowed, Args: api.Args{Name: "extraArgs"}},
		`{"maxTurns": 1, "max_turns": 2}`:  {Code: api.OptionRepeated, Args: api.Args{Name: "max_turns"}},
		`{"maxTurns": 0}`:                  {Code: api.OptionBadValue, Args: api.Args{Name: "maxTurns"}},
		`{"maxTurns": 1.5}`:                {Code: api.OptionBadValue, Args: api.Args{Name: "maxTurns"}},
		`{"disallowedTools": "Bash"}`:      {Code: api.OptionBadValue, Args: api.Args{Name: "disallowedTools"}},
		`{"disallowedTools": [null]}`:      {Code: api.OptionBadValue, Args: api.Args{Name: "disallowedTools"}},
		`{"mcpServers": {"a": "b"}}`:       {Code: api.OptionBadValue, Args: api.Args{Name: "mcpServers"}},
		`{"systemPrompt": {"apend": "x"}}`: {Code: api.OptionBadValue, Args: api.Args{Name: "systemPrompt"}},
	} {
		if _, err := ParseOptions(object); !want.Code.Is(err) || api.AsProblem(err).Args.Name != want.Args.Name {
			t.Errorf("%s gives %v", object, err)
		}
	}
}
