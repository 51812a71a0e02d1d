package scenarios

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"kaiwu/internal/testing/claudetest"
)

// corpus writes transcripts from the records of one real turn. Its words are the comments and code of Go's
// own library and Kaiwu's Chinese messages.
type corpus struct {
	w *claudetest.World
	// opening is what Claude writes once. Both are cut at "@@", so that every other piece names what goes there.
	opening, turn          []string
	english, chinese, code []string
	random                 *rand.Rand
	turns                  int
}

// rareWords are in one conversation in a hundred.
const rareWords = "quokkaHandler 貔貅"

func newCorpus(w *claudetest.World) *corpus {
	c := &corpus{w: w, random: rand.New(rand.NewPCG(1, 2))}
	c.record()
	root, err := claudetest.ModuleRoot()
	w.Check(err)
	sources, _ := filepath.Glob(filepath.Join(w.Run("", "sh", "-c", `cd "$0" && go env GOROOT`, root).OK(), "src", "*", "*", "*.go"))
	messages, _ := filepath.Glob(filepath.Join(root, "assets", "locales", "*.zh-CN.toml"))
	add := func(to *[]string, line string) {
		if quoted, _ := json.Marshal(line + "\n"); len(line) < 400 {
			*to = append(*to, string(quoted[1:len(quoted)-1]))
		}
	}
	for _, path := range slices.Concat(sources, messages) {
		for line := range strings.SplitSeq(w.ReadFile(path), "\n") {
			if _, message, found := strings.Cut(line, ` = "`); found && filepath.Ext(path) == ".toml" {
				add(&c.chinese, message)
			} else if comment, found := strings.CutPrefix(strings.TrimSpace(line), "// "); found {
				add(&c.english, comment)
			} else {
				add(&c.code, line)
			}
		}
	}
	return c
}

func (c *corpus) record() {
	w := c.w
	w.WriteFile(w.Path("read.txt"), "@@FILE@@")
	w.WriteFile(w.Path("printed.txt"), "@@OUTPUT@@")
	script := claudetest.Steps("@say @@REPLY@@", claudetest.Bash("cat printed.txt"), `@tool Read {"file_path":"`+w.Path("read.txt")+`"}`)
	w.Run(script, "claude", "-p", "--allowedTools", "Bash").OK()
	w.Expect(script)
	paths, _ := filepath.Glob(filepath.Join(w.Home, ".claude", "projects", "*", "*.jsonl"))
	quoted, _ := json.Marshal(script)
	text := strings.NewReplacer(
		string(quoted[1:len(quoted)-1]), "@@PROMPT@@", `"text":"DONE"`, `"text":"@@REPLY@@"`,
		strings.TrimSuffix(filepath.Base(paths[0]), ".jsonl"), "@@ID@@", `"cwd":"`+w.Project, `"cwd":"@@DIR@@`,
		`"toolu_`, `"toolu_@@TURN@@`, `"msg_`, `"msg_@@TURN@@`,
	).Replace(w.ReadFile(paths[0]))
	w.Check(os.Remove(paths[0]))
	text = regexp.MustCompile(`"timestamp":"[^"]*"`).ReplaceAllString(text, `"timestamp":"@@TIME@@"`)
	text = regexp.MustCompile(`"lastPrompt":"(\\.|[^"])*"`).ReplaceAllString(text, `"lastPrompt":""`)

	// Later turns lack the attachments that describe the environment, so the records are chained anew.
	var turn strings.Builder
	links := regexp.MustCompile(`"(parentUuid|uuid)":(null|"[^"]*")`)
	chain := func(line string) string { return links.ReplaceAllString(line, `"$1":"@@$1@@"`) }
	for line := range strings.Lines(text) {
		if !strings.Contains(line, `"type":"attachment"`) && !strings.HasPrefix(line, `{"type":"api-request-`) {
			turn.WriteString(chain(line))
		}
	}
	title := `{"type":"ai-title","aiTitle":"Conversation @@ID@@","sessionId":"@@ID@@"}` + "\n"
	c.opening, c.turn = strings.Split(chain(text), "@@"), strings.Split(turn.String()+title, "@@")
}

// write makes the conversation with this number, of at least size bytes, and returns its id.
func (c *corpus) write(number, size int) string {
	id, dir := fmt.Sprintf("%08x-0000-4000-8000-000000000000", number), fmt.Sprintf("project-%d", number%40)
	path := filepath.Join(c.w.Home, ".claude", "projects", "-src-"+dir, id+".jsonl")
	c.w.WriteFile(path, "")
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	c.w.Check(err)
	out, written, records := bufio.NewWriterSize(file, 1<<20), 0, 0
	put := func(text string) {
		_, _ = out.WriteString(text) // Flush reports it
		written += len(text)
	}
	passage := func(lines []string, mean int) {
		for at, end := c.random.IntN(len(lines)), written+1+int(c.random.ExpFloat64()*float64(mean)); written < end; at++ {
			put(lines[at%len(lines)])
		}
	}
	prose := c.english
	if number%3 == 0 {
		prose = c.chinese
	}
	uuid := func() { put(fmt.Sprintf("%08x-0000-4000-8000-%012x", number, records)) }
	fill := map[string]func(){
		"ID": func() { put(id) }, "DIR": func() { put("/src/" + dir) }, "TURN": func() { put(fmt.Sprint(c.turns)) },
		"TIME":       func() { put(time.Unix(1.7e9+int64(c.turns)*60, 0).UTC().Format(time.RFC3339)) },
		"parentUuid": uuid, "uuid": func() { records++; uuid() },
		"PROMPT": func() { passage(prose, 200) }, "OUTPUT": func() { passage(c.code, 1500) }, "FILE": func() { passage(c.code, 4000) },
		"REPLY": func() {
			if passage(prose, 600); number%100 == 7 && records < 40 {
				put(rareWords)
			}
		},
	}
	for pieces := c.opening; written < size; pieces = c.turn {
		c.turns++
		for i, piece := range pieces {
			if i%2 == 0 {
				put(piece)
			} else {
				fill[piece]()
			}
		}
	}
	c.w.Check(out.Flush())
	c.w.Check(file.Close())
	return id
}
