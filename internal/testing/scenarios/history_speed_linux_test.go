package scenarios

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// BenchmarkHistory works on 2,000 conversations, 1 GB in all, of which one has 100 MB.
func BenchmarkHistory(b *testing.B) {
	w := claudetest.NewWorld(b)
	corpus := newCorpus(w)
	for number := range 1999 {
		corpus.write(number, 150_000+int(corpus.random.ExpFloat64()*300_000))
	}
	huge := corpus.write(1999, 100<<20)
	syscall.Sync()
	h := historyBench{w, api.HistoryScope{Caller: api.Caller{Env: w.Env()}}}

	b.Run("FirstIndex", h.firstIndex)
	for _, search := range [][2]string{
		{"rare", "quokkahandler"}, {"rare-chinese", "貔貅"}, {"rare-character", "貅"}, {"absent", "connections-table"},
		{"common", "the"}, {"common-chinese", "会话"}, {"two-words", "buffer timeout"},
	} {
		b.Run("Search/"+search[0], func(b *testing.B) { h.search(b, search[1]) })
	}
	b.Run("EndOf100MB", func(b *testing.B) { h.page(b, huge, "") })
	b.Run("StartOf100MB", func(b *testing.B) { h.page(b, huge, huge[:len(huge)-1]+"1") })
	b.Run("SendWhileIndexing", h.sendWhileIndexing)
}

type historyBench struct {
	*claudetest.World
	scope api.HistoryScope
}

// processorTime returns the seconds that a process and its ended children have used.
func (h historyBench) processorTime(pid int32) (seconds float64) {
	_, stat, _ := strings.Cut(h.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)), ") ")
	for _, field := range strings.Fields(stat)[11:15] {
		ticks, _ := strconv.Atoi(field)
		seconds += float64(ticks) / 100
	}
	return seconds
}

func peakMegabytes(pid int32) float64 { return megabytes(pid, "status", "VmHWM") }

func (h historyBench) indexFile() string { return filepath.Join(h.KaiwuHome().Data, "search.db") }

func (h historyBench) forgetIndex() claudetest.Process {
	h.Kaiwu("engine", "stop")
	h.Check(os.RemoveAll(h.indexFile()))
	return h.Engine()
}

// once is for what takes too long to repeat.
func once(b *testing.B) iter.Seq[int] {
	return func(yield func(int) bool) {
		for first := true; b.Loop(); first = false {
			if first {
				yield(0)
			}
		}
	}
}

func (h historyBench) firstIndex(b *testing.B) {
	for range once(b) {
		engine, start, indexerPeak := h.forgetIndex(), time.Now(), 0.0
		h.Check(api.SearchHistory.Each(b.Context(), h.Client(), api.Search{HistoryScope: h.scope}, func(results api.SearchResults) bool {
			if results.Progress.Done == 0 {
				b.ReportMetric(time.Since(start).Seconds(), "list-s")
			}
			children, _ := engine.Children()
			for _, child := range children {
				indexerPeak = max(indexerPeak, peakMegabytes(child.Pid))
			}
			equal(b, "conversations", results.Progress.Total, 2000)
			return !results.Progress.Complete()
		}))
		b.ReportMetric(time.Since(start).Seconds(), "wall-s")
		h.Eventually("the indexer to end", func() bool { children, _ := engine.Children(); return len(children) == 0 })
		index, err := os.Stat(h.indexFile())
		h.Check(err)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(h.processorTime(engine.Pid), "cpu-s")
		b.ReportMetric(peakMegabytes(engine.Pid), "engine-peak-MB")
		b.ReportMetric(indexerPeak, "indexer-peak-MB")
		b.ReportMetric(float64(index.Size())/(1<<20), "disk-MB")
	}
}

// ripgrep adds the time of a search through the files. What it prints is thrown away.
func (h historyBench) ripgrep(b *testing.B, into *samples, args ...string) {
	args = append([]string{"--ignore-case", "--fixed-strings"}, append(args, filepath.Join(h.Home, ".claude", "projects"))...)
	command := h.Command(b.Context(), "rg", args...)
	into.time(func() {
		if err := command.Run(); command.ProcessState == nil || command.ProcessState.ExitCode() > 1 {
			b.Fatalf("rg: %v", err)
		}
	})
}

// search times the whole command, against ripgrep as it finds the matching lines, and as it only names the files.
func (h historyBench) search(b *testing.B, text string) {
	h.Kaiwu("search", text)
	var command, client, lines, names samples
	hits := 0
	for b.Loop() {
		command.time(func() { hits = strings.Count(h.Kaiwu("search", "--json", text), `"claude_session"`) })
		client.time(func() {
			h.Check(api.SearchHistory.Each(b.Context(), h.Client(), api.Search{HistoryScope: h.scope, Text: text, Limit: 100, MatchLimit: 3},
				func(api.SearchResults) bool { return false }))
		})
		h.ripgrep(b, &lines, text)
		h.ripgrep(b, &names, "--files-with-matches", text)
	}
	if strings.Contains(strings.ToLower(rareWords), text) && hits < 20 {
		b.Errorf("%q has %d hits", text, hits)
	}
	command.report(b, "")
	b.ReportMetric(float64(hits), "hits")
	b.ReportMetric(client.milliseconds(50), "running-client-ms")
	b.ReportMetric(lines.milliseconds(50), "ripgrep-ms")
	b.ReportMetric(names.milliseconds(50), "ripgrep-names-only-ms")
	b.ReportMetric(lines.milliseconds(50)/command.milliseconds(50), "x-faster")
}

// page times 100 entries from an engine that has not seen the conversation.
func (h historyBench) page(b *testing.B, conversation, at string) {
	request := api.PageRequest{ConversationRef: api.ConversationRef{Caller: h.scope.Caller, Conversation: conversation}, At: at, Before: 100, After: 100}
	var wall samples
	processor := 0.0
	for b.Loop() {
		h.Kaiwu("engine", "stop")
		engine := h.Engine()
		before, start := h.processorTime(engine.Pid), time.Now()
		page, err := api.ReadHistory.Call(b.Context(), h.Client(), request)
		wall.add(start, time.Now())
		h.Check(err)
		equal(b, "entries", len(page.Entries), 100)
		processor += h.processorTime(engine.Pid) - before
	}
	wall.report(b, "")
	b.ReportMetric(processor*1000/float64(b.N), "cpu-ms")
}

// The floor is sends to the same session just before and after the indexing.
func (h historyBench) sendWhileIndexing(b *testing.B) {
	s := h.Start()
	s.Ask("a first turn is slower")
	var indexing, quiet samples
	indexed := func() (complete bool) {
		h.Check(api.SearchHistory.Each(b.Context(), h.Client(), api.Search{HistoryScope: api.HistoryScope{Caller: h.scope.Caller, Dir: "/src"}},
			func(results api.SearchResults) bool {
				complete = results.Progress.Complete()
				return false
			}))
		return complete
	}
	for range once(b) {
		h.forgetIndex()
		for range 8 {
			timeSend(h.World, s, &quiet)
		}
		for !indexed() {
			timeSend(h.World, s, &indexing)
		}
		for range 8 {
			timeSend(h.World, s, &quiet)
		}
	}
	reportAgainstFloor(b, indexing, quiet)
}
