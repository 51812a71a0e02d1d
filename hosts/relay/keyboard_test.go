package relay

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// slowReader is a program that takes a while to read each write.
type slowReader struct {
	mu     sync.Mutex
	writes []string
	times  []time.Time
}

const readTime = 30 * time.Millisecond

func (r *slowReader) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writes, r.times = append(r.writes, string(data)), append(r.times, time.Now())
	return len(data), nil
}

func (r *slowReader) unread() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.times) > 0 && time.Since(r.times[len(r.times)-1]) < readTime
}

func TestReplayKeepsChunksApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		program := new(slowReader)
		k := &keyboard{program: program, state: new(watched[State])}
		go k.feed(t.Context())
		if err := k.hold(t.Context()); err != nil {
			t.Fatal(err)
		}
		k.accept(chunk{data: []byte("ab")})
		k.accept(chunk{data: []byte("\x1b"), dangling: true})
		k.accept(chunk{data: []byte("c")})
		k.release(nil)
		k.accept(chunk{data: []byte("\r")})
		if err := k.awaitWritten(t.Context()); err != nil || !slices.Equal(program.writes, []string{"ab", "\x1b", "c", "\r"}) {
			t.Fatalf("wrote %q, %v", program.writes, err)
		}
		for i, least := range []time.Duration{readTime, readTime + escapeGap, readTime} {
			if gap := program.times[i+1].Sub(program.times[i]); gap < least {
				t.Errorf("only %v after %q", gap, program.writes[i])
			}
		}
	})
}
