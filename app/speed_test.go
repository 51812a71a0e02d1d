package app

import (
	"runtime"
	"strconv"
	"testing"

	"kaiwu/engine/api"
)

// These go through a real engine, and end when the last row is laid out. Fyne's test driver paints nothing.

// switcher returns a function that goes to the other of two sessions with so many messages each.
func switcher(b *testing.B, messages int) (next func()) {
	world := withSDK(b)
	sessions := []string{world.LongConversation("one", messages).ID, world.LongConversation("two", messages).ID}
	s, at := sitDown(b, world), 1
	s.See("END OF two")
	return func() {
		at = 1 - at
		s.app.windows.main.goTo(sessions[at])
		s.Await("the conversation", func() bool { return s.place().main.loaded })
		if !s.Sees("END OF " + [...]string{"one", "two"}[at]) {
			b.Fatalf("the window shows:\n%s", s.Text())
		}
	}
}

func BenchmarkOpenTenThousandMessagesFromDisk(b *testing.B) {
	for next := switcher(b, 10_000); b.Loop(); {
		next()
	}
}

func BenchmarkSwitchSessions(b *testing.B) {
	for next := switcher(b, 500); b.Loop(); {
		next()
	}
}

func BenchmarkHeapAfterTwoHundredSwitches(b *testing.B) {
	next := switcher(b, 500)
	heapAfter := func(switches int) float64 {
		for range switches {
			next()
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	before := heapAfter(10)
	for b.Loop() {
		b.ReportMetric(heapAfter(200), "after-MB")
	}
	b.ReportMetric(before, "before-MB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkAChangeAmongAThousandSessions is the cost of any step of any session, such as the end of a tool call.
func BenchmarkAChangeAmongAThousandSessions(b *testing.B) {
	world := withSDK(b)
	world.LongConversation("one", 500)
	s := sitDown(b, world)
	s.See("END OF one")
	stored := s.app.engine.State
	for i := range 1000 {
		stored.Sessions = append(stored.Sessions, api.Session{ID: strconv.Itoa(i), Name: "会话 " + strconv.Itoa(i), Dir: world.Project, State: api.Stopped, Attention: api.Attention{Level: api.AtEnd}})
	}
	s.app.learn(stored)
	for b.Loop() {
		s.app.learn(stored)
	}
}
