package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
)

// agreesAtEveryStep checks that a Tail never shows anything but the end of what a Reader shows.
func agreesAtEveryStep(t *testing.T, text string) {
	t.Helper()
	f := newFile(t)
	f.add(text)
	want, steps := f.Entries(), 0
	all := must(must(NewTail(f.path)).Until(func(got []api.Entry) bool {
		if steps++; len(got) > len(want) || !slices.Equal(got, want[len(want)-len(got):]) {
			t.Fatalf("step %d has %d entries that are not the last of the Reader's %d", steps, len(got), len(want))
		}
		return false
	}))
	if !slices.Equal(all, want) || len(all) == 0 {
		t.Errorf("the whole has %d entries, the Reader %d", len(all), len(want))
	}
}

func padding(size int) string {
	return `{"type":"api-request","pad":"` + strings.Repeat("x", size) + "\"}\n"
}

func TestATailAgreesWithAReaderWhereverItsFirstStepEnds(t *testing.T) {
	for _, path := range captures(t) {
		text := string(must(os.ReadFile(path)))
		for reach := 1000; reach < len(text); reach += 2500 {
			agreesAtEveryStep(t, text+padding(shortestStep-reach))
		}
	}
}

func TestATailSkipsARewoundBranchThatItCannotSeeTheStartOf(t *testing.T) {
	text := typed("a", "", "first")
	for i, parent := 0, "a"; i < 40; i++ {
		id := fmt.Sprint("dropped", i)
		text, parent = text+answer(id, parent, strings.Repeat("x", 30_000)), id
	}
	agreesAtEveryStep(t, text+typed("b", "a", "instead")+answer("c", "b", "fine"))
}

func TestATailReadsPastDamageAndLongLines(t *testing.T) {
	agreesAtEveryStep(t, "\uFEFF"+typed("a", "", "first")+answer("b", "a", strings.Repeat("long ", shortestStep))+
		"{corrupt\n"+typed("d", "lost", "after")+`{"type":"future","uuid":"e","parentUuid":"d"}`+"\r\n"+
		answer("f", "e", "last")+strings.TrimSuffix(typed("g", "f", "cut off"), "\n"))
}

func TestATailReadsNoFurtherThanItMust(t *testing.T) {
	f := newFile(t)
	f.add(typed("a", "", "first") + padding(4*shortestStep) + answer("b", "a", "last"))
	tail := must(NewTail(f.path))
	if entries := must(tail.Until(func(got []api.Entry) bool { return len(got) > 0 })); len(entries) != 1 || tail.Whole() {
		t.Errorf("it has %d entries; whole: %v", len(entries), tail.Whole())
	}
}

func TestDescribe(t *testing.T) {
	const generated, custom = `{"type":"ai-title","aiTitle":"By Claude"}` + "\n", `{"type":"custom-title","customTitle":"我的\n名字"}` + "\n"
	command := func(name string) string {
		return `{"type":"user","uuid":"c","origin":{"kind":"human"},"message":{"content":"<command-name>` + name + `</command-name>"}}` + "\n"
	}
	for title, text := range map[string]string{
		"the prompt":     answer("b", "a", "written first") + typed("a", "", "the\n\x1b[1mprompt"),
		"By Claude":      typed("a", "", "hello") + generated + padding(3*nearEnd),
		"我的 名字":          typed("a", "", "hello") + custom + generated,
		"/review":        command("/review") + answer("b", "c", "looks fine"),
		"after the verb": command("/clear") + typed("a", "c", "after the verb"),
		"passed on":      typed("a", "", Forward("alpha", "hidden")) + answer("b", "a", "passed on"),
		"":               command("/clear") + generated,
	} {
		path := filepath.Join(t.TempDir(), "id.jsonl")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		about := must(Describe(File{Path: path, Stamp: StampOf(must(os.Stat(path)))}))
		if about.Title != title || about.Empty != (title == "") {
			t.Errorf("got %+v, want the title %q", about, title)
		}
	}
}
