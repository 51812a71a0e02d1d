package history

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/claude/transcript"
)

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "index" {
		os.Exit(IndexerMain())
	}
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func same[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %.300s, want %.300s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// shelf is a Claude folder with a Library on it.
type shelf struct {
	*Library
	t         *testing.T
	scope     Scope
	indexFile string
	clock     time.Time
}

func newShelf(t *testing.T) *shelf {
	s := &shelf{
		t: t, scope: Scope{ClaudeDirs: []string{t.TempDir()}}, indexFile: filepath.Join(t.TempDir(), "search.db"),
		clock: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC),
	}
	s.restart("1")
	t.Cleanup(func() { s.Close() })
	return s
}

func (s *shelf) restart(version string) {
	if s.Library != nil {
		s.Close()
	}
	s.Library = New(s.indexFile, version, []string{must(os.Executable()), "index"})
}

// talk is a transcript that a test writes.
type talk struct {
	*shelf
	id, dir, path string
	last          string
	count         int
}

func (s *shelf) talk(id string, prompts ...string) *talk {
	c := &talk{shelf: s, id: id, dir: "/src/" + id, path: filepath.Join(s.scope.ClaudeDirs[0], "projects", "-src", id+".jsonl")}
	check(os.MkdirAll(filepath.Dir(c.path), 0o700))
	for _, prompt := range prompts {
		c.say(prompt)
	}
	return c
}

func (c *talk) write(text string) {
	file := must(os.OpenFile(c.path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	defer file.Close()
	must(file.WriteString(text))
}

func (c *talk) record(kind, content string) string {
	c.count++
	c.clock = c.clock.Add(time.Minute)
	parent := c.last
	c.last = fmt.Sprint("m", c.count)
	c.write(fmt.Sprintf(`{"parentUuid":%q,"type":%q,"message":{"content":%s},"uuid":%q,"timestamp":%q,"cwd":%q}`+"\n",
		parent, kind, content, c.last, c.clock.Format(time.RFC3339), c.dir))
	return c.last
}

func (c *talk) say(text string) string { return c.record("user", string(must(json.Marshal(text)))) }
func (c *talk) reply(text string) string {
	return c.record("assistant", string(must(json.Marshal(text))))
}

// ramble adds numbered replies of 4 kB each.
func (c *talk) ramble(word string, count int) {
	for i := range count {
		c.reply(fmt.Sprintf("%s-%d. %s", word, i, strings.Repeat("and so on ", 400)))
	}
}

func (c *talk) found() *Conversation { return must(Find(c.scope.ClaudeDirs, c.id)) }

func TestTheListIsNewestFirstAndOutlivesDamage(t *testing.T) {
	s := newShelf(t)
	old := s.talk("old", "first words")
	s.talk("empty").write("")
	s.talk("garbage").write("\x00\x01 not JSON\n[]\nnull\n")
	damaged := s.talk("damaged")
	damaged.write("{corrupt\n" + `{"type":"from-the-future","message":7}` + "\n")
	damaged.dir = t.TempDir()
	damaged.say("修复 登录")
	damaged.write(`{"type":"user","uuid":"x","message":{"content":"cut o`)

	list := s.List(s.scope).Conversations
	same(t, list,
		api.Conversation{ID: "damaged", Dir: damaged.dir, Title: "修复 登录", Updated: s.clock, Bytes: damaged.found().Size},
		api.Conversation{ID: "old", Dir: "/src/old", DirMissing: true, Title: "first words", Updated: s.clock.Add(-time.Minute), Bytes: old.found().Size})
	s.finds("登录", "damaged")

	s.scope.Dir = "/src"
	s.talk("beside").dir = "/src2"
	same(t, s.List(s.scope).Conversations, list[1])
}

func TestFindTakesALongEnoughUniqueStart(t *testing.T) {
	s := newShelf(t)
	s.talk("abcdef01-1111", "one")
	s.talk("abcdef01-2222", "two")
	if got := must(Find(s.scope.ClaudeDirs, "ABCDEF01-2")); got.Title != "two" {
		t.Errorf("found %+v", got)
	}
	for id, code := range map[string]api.Code{
		"abcdef01": api.AmbiguousConversation, "abc": api.UnknownHistory, "": api.UnknownHistory, "../-src/abcdef01-1111": api.UnknownHistory,
	} {
		if _, err := Find(s.scope.ClaudeDirs, id); !code.Is(err) {
			t.Errorf("%q: got %v, want %s", id, err, code)
		}
	}
}

func TestPagingBackwardsGivesTheWholeConversationOnce(t *testing.T) {
	c := newShelf(t).talk("long", "start")
	c.ramble("early", 300)
	reader := transcript.NewReader(c.path)
	must(reader.Read())

	var all []api.Entry
	for request := (api.PageRequest{Before: 70}); ; request.At = all[0].ID {
		page := must(c.Read(c.scope, c.found(), request))
		if page.Later != (request.At != "") {
			t.Errorf("before %q, Later is %v", request.At, page.Later)
		}
		if all = slices.Concat(page.Entries, all); !page.Earlier {
			break
		} else if len(all) == 140 {
			c.reply("written while the user scrolls")
		}
	}
	same(t, all, reader.Entries()...)
}

func TestJumpingToAMatch(t *testing.T) {
	c := newShelf(t).talk("long", "start")
	c.ramble("early", 200)
	match := c.search(api.Search{Text: "early-20."}).Hits[0].Matches[0]
	request := api.PageRequest{At: match.Entry, Before: 1, After: 2}
	page := must(c.Read(c.scope, c.found(), request))
	var starts []string
	for _, entry := range page.Entries {
		starts = append(starts, entry.Text[:8])
	}
	same(t, starts, "early-19", "early-20", "early-21")
	same(t, []bool{page.Earlier, page.Later}, true, true)

	c.last = "m1"
	c.say("rewound")
	if _, err := c.Read(c.scope, c.found(), request); !api.EntryGone.Is(err) {
		t.Errorf("after a rewind: %v", err)
	}
}

func (c *talk) export(full bool, cards ...api.Entry) string {
	var text strings.Builder
	check(Export(c.found(), cards, full, assets.Open(func() string { return "en" }), func(piece api.ExportPiece) error {
		text.WriteString(piece.Markdown)
		return nil
	}))
	return text.String()
}

func TestExport(t *testing.T) {
	c := newShelf(t).talk("id", "fix <b> *now*")
	asked := c.clock
	c.record("assistant", `[{"type":"thinking","thinking":"hm\nwell"},{"type":"tool_use","id":"t","name":"Bash","input":{"command":"echo `+"`x`"+`"}}]`)
	answered := c.clock
	c.record("user", `[{"type":"tool_result","tool_use_id":"t","is_error":true,"content":"`+"```"+` \u001b[31mred"}]`)
	c.reply("Like so:\n```go\nfunc cut(")
	c.say("[Request interrupted by user]")
	c.say(transcript.Forward("alpha", "never shown"))

	head := "# fix \\<b\\> \\*now\\*\n\n- Folder: `/src/id`\n- Conversation: `id`\n\n## You · " + asked.Local().Format(timeLayout) +
		"\n\nfix <b> *now*\n\n## Claude · " + answered.Local().Format(timeLayout) + "\n\n"
	tool := "**Bash** `` echo `x` `` (failed)\n\n"
	end := "Like so:\n```go\nfunc cut(\n```\n\n> " + assets.Open(func() string { return "en" }).Text(string(api.NoticeInterrupted)) + "\n"
	for full, want := range map[bool]string{
		false: head + tool + end,
		true:  head + "> **Thinking**\n>\n> hm\n> well\n\n" + tool + "```json\n{\n  \"command\": \"echo `x`\"\n}\n```\n\n````\n``` red\n````\n\n" + end,
	} {
		if got := c.export(full); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	c.finds("never shown")

	card := api.Entry{Kind: api.RoutedEntry, Text: "as typed", Time: asked, Route: &api.Route{To: "alpha", Name: "alpha"}}
	if got := c.export(false, card); !strings.Contains(got, "*now*\n\n## You → alpha · "+asked.Local().Format(timeLayout)+"\n\nas typed\n\n## Claude") {
		t.Errorf("with a card:\n%s", got)
	}
}
