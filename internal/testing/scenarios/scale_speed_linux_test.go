package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// The floor is `kaiwu version`, which only starts.
func BenchmarkListOf1000Sessions(b *testing.B) {
	w := claudetest.NewWorld(b)
	w.Runtime = api.Legacy
	for i := range 1000 {
		w.New("--name", fmt.Sprint("会话 ", i)).Do("stop")
	}
	w.Kaiwu("engine", "stop")
	start := time.Now()
	equal(b, "the number of sessions", len(w.Sessions()), 1000)
	cold := time.Since(start)
	var table, json, floor samples
	for b.Loop() {
		table.time(func() { w.Kaiwu("ls") })
		json.time(func() { w.Kaiwu("ls", "--json") })
		floor.time(func() { w.Kaiwu("version") })
	}
	reportAgainstFloor(b, table, floor)
	json.report(b, "json-")
	b.ReportMetric(cold.Seconds()*1000, "starting-the-engine-ms")
}

// BenchmarkIdle watches four sessions that have had a turn. A session's share is its relay and its server of tools.
func BenchmarkIdle(b *testing.B) {
	const sessions = 4
	w := claudetest.NewWorld(b)
	for range sessions {
		w.Start().Ask("one turn")
	}
	time.Sleep(5 * time.Second)
	roles := map[string][]claudetest.Process{}
	for _, process := range w.Processes() {
		if words := strings.Fields(process.CommandLine); strings.HasPrefix(filepath.Base(words[0]), "kaiwu") {
			roles[words[1]] = append(roles[words[1]], process)
		}
	}
	equal(b, "the number of relays", len(roles["relay"]), sessions)
	busy := func() (total time.Duration) {
		for _, processes := range roles {
			for _, process := range processes {
				total += timeOnProcessor(process)
			}
		}
		return total
	}
	before := busy()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(busy()-before).Seconds()/b.Elapsed().Seconds(), "%-of-a-core")
	for role, processes := range roles {
		b.ReportMetric(megabytes(processes[0].Pid, "smaps_rollup", "Rss"), role+"-resident-MB")
		// The resident figure counts the executable's pages again in every process.
		b.ReportMetric(megabytes(processes[0].Pid, "smaps_rollup", "Pss"), role+"-proportional-MB")
	}
}

func timeOnProcessor(process claudetest.Process) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", process.Pid))
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread) // a thread may end
		var spent time.Duration
		_, _ = fmt.Sscan(string(stat), &spent)
		total += spent
	}
	return total
}

// megabytes reads a field of one of a process's files in /proc. An ended process has none.
func megabytes(pid int32, file, field string) float64 {
	fields, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, rest, _ := strings.Cut(string(fields), "\n"+field+":")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes / 1024
}

// The floor is the same session before the other nineteen start. Two of those get ten lines a second.
func BenchmarkSendAmong20Sessions(b *testing.B) {
	w := claudetest.NewWorld(b)
	s := w.Start()
	s.Ask("a first turn is slower")
	var alone, among samples
	for range 25 {
		timeSend(w, s, &alone)
	}
	var others []*claudetest.Session
	for range 19 {
		others = append(others, w.Start())
	}
	for _, streaming := range others[:2] {
		streaming.Begin(strings.Repeat("@say 流式 line\n@sleep 100\n", 1000) + "@say end")
	}
	time.Sleep(5 * time.Second) // a Claude that has just started is busy with itself
	for b.Loop() {
		timeSend(w, s, &among)
	}
	equal(b, "the state of a streaming session", others[0].Show().State, api.Busy)
	reportAgainstFloor(b, among, alone)
}
