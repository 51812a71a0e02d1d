package history

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"kaiwu/engine/api"
)

func (s *shelf) search(search api.Search) (last api.SearchResults) {
	s.t.Helper()
	err := s.Search(s.t.Context(), s.scope, search, func(results api.SearchResults) error {
		last = results
		return nil
	})
	if err != nil || !last.Progress.Complete() {
		s.t.Errorf("searching for %q: %v, %+v", search.Text, err, last.Progress)
	}
	return last
}

func (s *shelf) finds(text string, want ...string) {
	s.t.Helper()
	var got []string
	for _, hit := range s.search(api.Search{Text: text}).Hits {
		got = append(got, hit.ID)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("%q finds %q, want %q", text, got, want)
	}
}

func (s *shelf) matches(text string) (count int) {
	for _, hit := range s.search(api.Search{Text: text}).Hits {
		count += len(hit.Matches)
	}
	return count
}

func TestWhatMatches(t *testing.T) {
	s := newShelf(t)
	s.talk("zh", "你好").reply("请修复登录页面的API缓存问题")
	s.talk("en", "hello").reply("The requestHandler in C++ is ÜBER slow")
	s.talk("signs", "hi").reply(`he said "a" OR (b* NEAR c) -d 100% 'x'; --`)
	s.talk("split", "left", "right")
	s.talk("tool", "go").record("assistant", `[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"make deploy"}}]`)
	s.talk("named", "x").write(`{"type":"custom-title","customTitle":"Invoice export"}` + "\n")
	for text, want := range map[string]string{
		"登录": "zh", "缓": "zh", "api缓存": "zh", "问题　修复": "zh", "录登": "",
		"handler": "en", "SLOW request": "en", "c++": "en", "über": "en",
		`"a" OR (b*`: "signs", `"`: "signs", "%": "signs", "'x'; --": "signs", "-d": "signs",
		"hello OR 登录": "", "h*o": "", "h.llo": "", "_": "", `\`: "", "left right": "", "leftright": "", " \x00 ": "",
		"make deploy": "tool", "invoice": "named",
	} {
		s.finds(text, strings.Fields(want)...)
	}
}

func TestSnippetsMarkTheWords(t *testing.T) {
	s := newShelf(t)
	c := s.talk("id", "hello")
	id := c.reply("cache " + strings.Repeat("前", 100) + "\n\x07登录 CACHE\t" + strings.Repeat("后", 100))
	match := s.search(api.Search{Text: "登录 cache"}).Hits[0].Matches[0]
	var marked []string
	for _, span := range match.Marks {
		marked = append(marked, match.Snippet[span.Start:span.End])
	}
	same(t, marked, "登录", "CACHE")
	if !strings.HasPrefix(match.Snippet, "…前") || !strings.HasSuffix(match.Snippet, "后…") || !strings.Contains(match.Snippet, "前 登录 CACHE 后") ||
		match.Entry != id || match.Kind != api.AssistantEntry || !match.Time.Equal(s.clock) {
		t.Errorf("got %+v", match)
	}
}

func TestLimits(t *testing.T) {
	s := newShelf(t)
	s.talk("a", "word")
	s.talk("b", "word 1", "word 2", "word 3")
	results := s.search(api.Search{Text: "word", Limit: 1, MatchLimit: 2})
	if !results.More || len(results.Hits) != 1 || len(results.Hits[0].Matches) != 2 || results.Hits[0].Matches[0].Snippet != "word 3" {
		t.Errorf("got %+v", results)
	}
	if results = s.search(api.Search{Text: "word", Limit: 1, Conversation: "a"}); results.More || results.Hits[0].ID != "a" {
		t.Errorf("in one conversation: %+v", results)
	}
}

func TestASignatureAdmitsEveryPartOfItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []rune(rapid.String().Draw(t, "text"))
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		q := newQuery(string(text[from:rapid.IntRange(from, len(text)).Draw(t, "to")]))
		if folded := fold(nil, []byte(string(text))); !sign(folded).admits(q.hashes) || !q.allIn(folded) {
			t.Fatal("not found")
		}
	})
}

func (c *talk) chunkIDs() (ids []int64) {
	check(c.index.use(func(db *database) error {
		for _, stored := range db.files[c.path].chunks {
			ids = append(ids, stored.id)
		}
		return nil
	}))
	return ids
}

func TestTheIndexFollowsAppendsRewindsAndRewrites(t *testing.T) {
	c := newShelf(t).talk("id", "start")
	c.ramble("kept", 150)
	fork := c.last
	c.ramble("dropped", 150)
	same(t, []int{c.matches("kept-"), c.matches("dropped-")}, 150, 150)

	c.restart("1")
	c.talk("other", "indexed later, so that ids are not used again")
	c.finds("later", "other")
	before := c.chunkIDs()
	c.ramble("added", 3)
	same(t, []int{c.matches("kept-"), c.matches("dropped-"), c.matches("added-")}, 150, 150, 3)
	same(t, c.chunkIDs()[:len(before)/2], before[:len(before)/2]...) // only the end was read again

	c.last = fork
	c.ramble("instead", 2)
	same(t, []int{c.matches("kept-"), c.matches("dropped-"), c.matches("added-"), c.matches("instead-")}, 150, 0, 0, 2)

	check(os.WriteFile(c.path, bytes.ReplaceAll(must(os.ReadFile(c.path)), []byte("kept-"), []byte("edited-")), 0o600))
	same(t, []int{c.matches("kept-"), c.matches("edited-")}, 0, 150)
}

func TestADeletedConversationLeavesTheIndexFile(t *testing.T) {
	s := newShelf(t)
	s.talk("stays", "a common word")
	c := s.talk("goes", "a common secret-phrase")
	onDisk := func() bool {
		return slices.ContainsFunc(must(filepath.Glob(s.indexFile+"*")), func(path string) bool {
			return bytes.Contains(must(os.ReadFile(path)), []byte("secret-phrase"))
		})
	}
	s.finds("common", "goes", "stays")
	was := onDisk()
	check(os.Remove(c.path))
	s.finds("common", "stays")
	same(t, []bool{was, onDisk()}, true, false)
}

func TestTheIndexIsKeptUnlessItIsDamagedOrFromAnotherVersion(t *testing.T) {
	c := newShelf(t).talk("id", "start")
	c.ramble("needle", 100)
	if _, err := os.Stat(c.indexFile); err == nil {
		t.Error("there is an index before anybody asked")
	}
	builds := func() bool {
		var first *api.IndexProgress
		check(c.Search(t.Context(), c.scope, api.Search{}, func(results api.SearchResults) error {
			if first == nil {
				first = &results.Progress
			}
			return nil
		}))
		same(t, []int{c.matches("needle-")}, 100)
		return !first.Complete()
	}
	built := []bool{builds()}
	for _, version := range []string{"1", "2"} {
		c.restart(version)
		built = append(built, builds())
	}
	same(t, built, true, false, true)

	for _, from := range []int{0, 100_000} {
		c.Close()
		data := must(os.ReadFile(c.indexFile))
		copy(data[from:], bytes.Repeat([]byte{0xFF}, 50_000))
		check(os.WriteFile(c.indexFile, data, 0o600))
		c.restart("2")
		builds()
	}
}

func TestAnIndexThatCannotBeWrittenIsNamedAndTheListStillWorks(t *testing.T) {
	s := newShelf(t)
	s.talk("id", "hello")
	check(os.MkdirAll(filepath.Join(s.indexFile, "in-the-way"), 0o700))
	err := s.Search(t.Context(), s.scope, api.Search{Text: "hello"}, func(api.SearchResults) error { return nil })
	if !api.IndexFailed.Is(err) || len(s.List(s.scope).Conversations) != 1 {
		t.Errorf("got %v", err)
	}
	check(os.RemoveAll(s.indexFile))
	s.finds("hello", "id")
}

func TestSearchesAtOnceEachFindWhatWasWrittenBeforeThem(t *testing.T) {
	s := newShelf(t)
	var writers sync.WaitGroup
	for i := range 4 {
		own := *s
		own.clock = s.clock.Add(time.Duration(i) * time.Hour)
		c := own.talk(fmt.Sprint("writer", i), "start")
		writers.Go(func() {
			for n := range 5 {
				word := fmt.Sprintf("word-%d-%d", i, n)
				c.reply(word)
				c.finds(word, c.id)
			}
		})
	}
	writers.Wait()
}

func TestASecondSearchSharesTheWorkThatHasBegun(t *testing.T) {
	s := newShelf(t)
	s.talk("id", "hello")
	conversations, _ := s.look(s.scope)
	s.index.working = true // so that the test takes the worker's steps
	first := must(s.index.want(conversations))
	s.index.next()
	same(t, must(s.index.want(conversations)), first...)

	s.talk("id", "written since")
	conversations, _ = s.look(s.scope)
	if later := must(s.index.want(conversations)); later[0] == first[0] {
		t.Error("a task that may have missed the new lines was shared")
	}
}

func TestFoldingIsTheSameWhereverACharacterStands(t *testing.T) {
	var text []byte
	for b := range byte(utf8.RuneSelf) {
		text = append(text, b)
	}
	text = append(text, "ÄB登录CDEFGHIJKΩ"...)
	for from := range 8 {
		if got, want := fold(nil, text[from:]), bytes.ToLower(text[from:]); !bytes.Equal(got, want) {
			t.Errorf("%q is folded to %q", text[from:], got)
		}
	}
}
