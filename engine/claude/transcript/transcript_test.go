package transcript

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

var update = flag.Bool("update", false, "rewrite testdata/*.txt; read the difference before keeping it")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// file is a transcript that a test writes and a Reader follows.
type file struct {
	t    testing.TB
	path string
	*Reader
}

func newFile(t testing.TB) file {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	return file{t, path, NewReader(path)}
}

// add appends text and returns the events that it brings.
func (f file) add(text string) []Event {
	out := must(os.OpenFile(f.path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	defer out.Close()
	must(out.WriteString(text))
	return must(f.Read())
}

func (f file) tells(events []Event, want ...string) {
	f.t.Helper()
	var got []string
	for _, event := range events {
		got = append(got, string(event.Kind)+":"+event.Text)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("events are %.80q, want %.80q", got, want)
	}
}

func (f file) shows(want ...string) {
	f.t.Helper()
	var got []string
	for _, entry := range f.Entries() {
		got = append(got, entry.Text)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("entries are %.80q, want %.80q", got, want)
	}
}

func typed(id, parent, text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"parentUuid":%q,"origin":{"kind":"human"},"promptSource":"typed",`+
		`"message":{"content":%s}}`+"\n", id, parent, must(json.Marshal(text)))
}

func answer(id, parent, text string) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":%q,"parentUuid":%q,`+
		`"message":{"id":"m%[1]s","content":[{"type":"text","text":%[3]q}]}}`+"\n", id, parent, text)
}

func captures(t testing.TB) []string {
	paths := must(filepath.Glob("testdata/*.jsonl"))
	if len(paths) == 0 {
		t.Fatal("no captures")
	}
	return paths
}

func describe(events []Event, entries []api.Entry) string {
	var out strings.Builder
	line := func(words ...string) { fmt.Fprintln(&out, strings.Join(slices.DeleteFunc(words, isEmpty), " ")) }
	quote := func(text string) string { return strings.TrimPrefix(fmt.Sprintf("%.90q", text), `""`) }
	line("# events")
	for _, e := range events {
		if e.Prompt == e.Text {
			e.Prompt = ""
		}
		line(string(e.Kind), quote(e.Text), quote(e.Prompt), e.Controls.Model, string(e.Controls.Effort), string(e.Controls.Mode))
	}
	line("# entries")
	for _, e := range entries {
		var outcome string
		if e.Kind == api.ToolEntry {
			outcome = fmt.Sprintf("done=%v failed=%v", e.Tool.Done, e.Tool.Failed)
		}
		line(string(e.Kind), e.Tool.Name, quote(e.Text), outcome, quote(e.Tool.Result), string(e.Notice.Code), quote(e.Notice.Args.Detail), string(e.Outcome))
	}
	return out.String()
}

func isEmpty(text string) bool { return text == "" }

func TestCaptures(t *testing.T) {
	for _, path := range captures(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			reader := NewReader(path)
			got := describe(must(reader.Read()), reader.Entries())
			expectation := strings.TrimSuffix(path, ".jsonl") + ".txt"
			if *update {
				if err := os.WriteFile(expectation, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(must(os.ReadFile(expectation))) {
				t.Errorf("not as in %s:\n%s", expectation, got)
			}
		})
	}
}

func TestReadingInPiecesGivesTheSameResult(t *testing.T) {
	for _, path := range captures(t) {
		whole, f := NewReader(path), newFile(t)
		var events []Event
		seen := map[string]string{}
		for piece := range slices.Chunk(must(os.ReadFile(path)), 333) {
			events = append(events, f.add(string(piece))...)
			for _, entry := range f.Entries() {
				if text, known := seen[entry.ID]; known && text != entry.Text || entry.Time.IsZero() {
					t.Fatalf("%s: %+v has no time, or the id of %q", path, entry, text)
				}
				seen[entry.ID] = entry.Text
			}
		}
		want := must(whole.Read())
		if describe(events, nil) != describe(want, nil) || !reflect.DeepEqual(f.Entries(), whole.Entries()) {
			t.Errorf("%s reads differently in pieces", path)
		}
	}
}

func TestAMissingFileIsEmpty(t *testing.T) {
	f := newFile(t)
	f.tells(must(f.Read()))
	f.shows()
}

func TestAnAnswerWrittenBeforeItsPromptFollowsIt(t *testing.T) {
	f := newFile(t)
	f.add(typed("1", "", "one"))
	f.tells(f.add(answer("3", "2", "three")+typed("2", "1", "two")), "prompted:two", "replied:three")
	f.add(answer("5", "4", "five"))
	f.shows("one", "two", "three", "five")
	f.add(typed("4", "3", "four"))
	f.shows("one", "two", "three", "four", "five")
}

func TestACorruptLineCostsOnlyItself(t *testing.T) {
	f := newFile(t)
	lines := "\uFEFF" + typed("1", "", "one") + answer("2", "1", "two")[:30] + "\n\x00\x00\n[]\n" + `{"type":"new"}` + "\n" +
		strings.Replace(typed("3", "2", "three"), `"type"`, `"effort":7,"type"`, 1)
	f.tells(f.add(strings.ReplaceAll(lines, "\n", "\r\n")), "prompted:one", "prompted:three")
	f.shows("one", "three")
}

func TestALineOfManyMegabytesWaitsForItsEnd(t *testing.T) {
	f, text := newFile(t), strings.Repeat("长", 3<<20)
	f.tells(f.add(strings.TrimSuffix(typed("1", "", text), "\n")))
	f.tells(f.add("\n"), "prompted:"+text)
}

func TestARewrittenFileIsReadAnewWithoutRepeatingEvents(t *testing.T) {
	f := newFile(t)
	rewrite := func(text string) []Event {
		if err := os.WriteFile(f.path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return must(f.Read())
	}
	f.add(typed("1", "", "one") + answer("2", "1", "two"))
	f.tells(rewrite(typed("1", "", "one")))
	f.shows("one")
	f.tells(rewrite(typed("3", "", "longer than before")), "prompted:longer than before")
	f.shows("longer than before")
}

func TestTypedTextIsTheUsersEvenIfItLooksLikeClaudes(t *testing.T) {
	for _, text := range []string{"[Request interrupted by user]", "<task-notification>x", "<bash-stdout>x</bash-stdout>", "<command-name>/foo</command-name>"} {
		f := newFile(t)
		f.tells(f.add(typed("1", "", text)), "prompted:"+text)
	}
}

func TestContextAroundAPromptIsNotTheUsersWords(t *testing.T) {
	const opened, reminder = "<ide_opened_file>The user opened a.go</ide_opened_file>", "<system-reminder>\nBe brief.\n</system-reminder>"
	blocks := func(texts ...string) string {
		var list []block
		for _, text := range texts {
			list = append(list, block{Type: "text", Text: text, Input: json.RawMessage("{}")})
		}
		return string(must(json.Marshal(list)))
	}
	for _, source := range []string{"", `"promptSource":"sdk",`, `"origin":{"kind":"human"},"promptSource":"typed",`} {
		for _, content := range []string{
			blocks(opened, "修复 <b>这个</b>"), blocks(reminder, opened, "修复 <b>这个</b>"), blocks("修复 <b>这个</b>", "<ide_selection>x</ide_selection>"),
			string(must(json.Marshal(reminder + "\n修复 <b>这个</b>"))),
		} {
			f := newFile(t)
			f.add(`{"type":"user","uuid":"1",` + source + `"message":{"content":` + content + "}}\n" + answer("2", "1", "好"))
			f.shows("修复 <b>这个</b>", "好")
			if about := must(Describe(File{Path: f.path, Stamp: StampOf(must(os.Stat(f.path)))})); about.Title != "修复 <b>这个</b>" {
				t.Errorf("the title of %s is %q", content, about.Title)
			}
		}
	}
}

func TestEqualRecordsWithNoIDAreToldApartAtEveryReading(t *testing.T) {
	const popped = `{"type":"queue-operation","operation":"popAll","content":"go on"}` + "\n"
	f := newFile(t)
	events := f.add(popped + popped)
	if again := must(NewReader(f.path).Read()); events[0].Record == events[1].Record || !reflect.DeepEqual(events, again) {
		t.Errorf("the events are %+v, and then %+v", events, again)
	}
}

func TestPromptFromAnotherSessionIsANoticeThatNamesIt(t *testing.T) {
	f := newFile(t)
	f.tells(f.add(`{"type":"user","uuid":"1","isMeta":true,"origin":{"kind":"peer"},"message":{"content":"Another Claude session sent a message:\n`+
		`<cross-session-message from=\"uds:x\" from-name=\"api\" from-mode=\"prompting\">\nhello\n</cross-session-message>\n\nNot typed by your user."}}`+"\n"), "woken:")
	f.shows("@api: hello")
}

func TestOtherAgentsAreNeverTheUser(t *testing.T) {
	f := newFile(t)
	f.tells(f.add(`{"type":"user","uuid":"0","isSidechain":true,"message":{"content":"a subagent's task"}}
{"type":"attachment","uuid":"1","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"<task-notification><summary>done</summary>"}}
{"type":"user","uuid":"2","parentUuid":"1","message":{"content":"<teammate-message teammate_id=\"alpha\">\n你好\n</teammate-message>"}}
`), "woken:")
	f.shows("done", "@alpha: 你好")
	if slices.ContainsFunc(f.Entries(), func(e api.Entry) bool { return e.Kind != api.NoticeEntry }) {
		t.Errorf("not all notices: %+v", f.Entries())
	}
}

func TestUnwrap(t *testing.T) {
	wrap := func(text string) string {
		return "\n\n<pasted_content id=\"ab12\">\n" + text + "\n</pasted_content id=\"ab12\">\n"
	}
	for text, want := range map[string]string{
		wrap("一\n二"): "一\n二",
		"see " + wrap("a") + "\n and " + wrap("b"): "see a and b",
		wrap("a\n</pasted_content id=\"zz\">\nb"):  "a\n</pasted_content id=\"zz\">\nb",
		"\n<pasted_content id=\"ab12\">\nopen\n":   "\n<pasted_content id=\"ab12\">\nopen\n",
	} {
		if got := Unwrap(text); got != want {
			t.Errorf("Unwrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSummarize(t *testing.T) {
	for _, c := range [][3]string{
		{"Bash", `{"description":"d","command":"make \\\n  \u001b[1mtest"}`, `make \ test`},
		{"Edit", `{"old_string":"a","file_path":"/srv/说明.md"}`, "/srv/说明.md"},
		{"Grep", `{"path":"/srv","pattern":"TODO"}`, "TODO"},
		{"AskUserQuestion", `{"questions":[{"question":"Which?"}]}`, "Which?"},
		{"SendMessage", `{"to":"alpha","summary":"go on"}`, "@alpha go on"},
		{"mcp__x__y", `{"query":7}`, `{"query":7}`},
		{"TaskList", `{}`, ""},
		{"Bash", `{"command":"` + strings.Repeat("长", 5000) + `"}`, strings.Repeat("长", 99) + "…"},
	} {
		if got := Summarize(c[0], json.RawMessage(c[1])); got != c[2] {
			t.Errorf("Summarize(%s) = %q, want %q", c[0], got, c[2])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, path := range captures(f) {
		for lines := range slices.Chunk(bytes.SplitAfter(must(os.ReadFile(path)), []byte("\n")), 12) {
			f.Add(bytes.Join(lines, nil))
		}
	}
	f.Add([]byte(typed("1", "2", "a circle") + answer("2", "1", "of parents") + typed("3", "3", "its own")))
	f.Fuzz(func(t *testing.T, content []byte) {
		file := newFile(t)
		file.add(string(content))
		file.tells(must(file.Read()))
		ids := map[string]bool{}
		for _, entry := range file.Entries() {
			if entry.ID == "" || ids[entry.ID] {
				t.Errorf("id %q is empty or used twice", entry.ID)
			}
			ids[entry.ID] = true
		}
	})
}

func BenchmarkTenThousandEntries(b *testing.B) {
	var lines strings.Builder
	for i := range 10_000 {
		lines.WriteString(answer(fmt.Sprint(i+1), fmt.Sprint(i), "a reply"))
	}
	f := newFile(b)
	f.add(lines.String())
	b.Run("Read", func(b *testing.B) {
		for b.Loop() {
			must(NewReader(f.path).Read())
		}
	})
	b.Run("Entries", func(b *testing.B) {
		for b.Loop() {
			f.Entries()
		}
	})
}
