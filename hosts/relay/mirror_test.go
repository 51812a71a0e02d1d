package relay

import (
	"testing"
	"testing/synctest"
	"time"

	"kaiwu/hosts/grid"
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

func TestARedrawnFrameEndsWithTheCursorOrAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const marks, hide, show = "\x1b[?2026h\x1b[?2026l", "\x1b[?25l", "\x1b[?25h"
		var state watched[State]
		m := newMirror(&state, 20, 2)
		step := func(output string, pause time.Duration, text string, cursor int, redrawn bool) {
			t.Helper()
			_ = m.write([]byte(output))
			time.Sleep(pause)
			synctest.Wait()
			if got, _ := state.get(); got.Grid.Text() != text || got.Grid.CursorX != cursor || got.Grid.Redrawn != redrawn {
				t.Fatalf("after %q the screen is %+v", output, got.Grid)
			}
		}
		t.Log("a hidden cursor keeps nothing back where there are no marks, or the drawing is between them")
		step(hide+"a", 0, "a", 1, false)
		step("\x1b[?2026hb\x1b[?2026l", 0, "ab", 2, false)

		t.Log("the marks overtake the drawing")
		step(marks+"c", 0, "ab", 2, false)
		step("d\r"+show, 0, "abcd", 0, true)
		step(marks+hide+"e", paintGap-1, "abcd", 0, true)
		step("f", paintGap-1, "abcd", 0, true)
		step("", 1, "efcd", grid.Nowhere, true)

		t.Log("half a frame that is painted between the marks is kept back too")
		step("\x1b[?2026hg\x1b[?2026l", 0, "efcd", grid.Nowhere, true)
		step(show, 0, "efgd", 3, true)

		t.Log("painting that never pauses is shown all the same")
		const between = paintGap / 2
		for range frameWait/between - 1 {
			step(hide+"\rh", between, "efgd", 3, true)
		}
		step("\rh", between, "hfgd", grid.Nowhere, true)
	})
}
