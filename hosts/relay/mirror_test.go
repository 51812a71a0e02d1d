package relay

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyWholeFramesAreShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var state watched[State]
		m := newMirror(&state, 20, 2)
		step := func(output, want string) {
			t.Helper()
			_ = m.write([]byte(output))
			if got, _ := state.get(); got.Grid.Text() != want {
				t.Fatalf("after %q the screen is %q, want %q", output, got.Grid.Text(), want)
			}
		}
		step("a", "a")
		step("\x1b[?2026hb", "a")
		step("c\x1b[?2026l\x1b[?2026hd", "abc")
		step("\x1b[?20", "abc")
		step("26l", "abcd")
		step("\x1b[?2026he", "abcd")
		time.Sleep(frameWait)
		synctest.Wait()
		step("", "abcde")
	})
}
