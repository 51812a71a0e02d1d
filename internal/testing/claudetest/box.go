package claudetest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kaiwu/hosts/grid"
)

// Box returns the rows of Claude's input box, ghost text included; in shell mode they start with "!".
// It is deliberately not the product's screen reader, whose mistakes it has to catch.
func Box(screen grid.Grid) (text string, found bool) {
	rows := strings.Split(screen.Text(), "\n")
	for top, row := range slices.Backward(rows) {
		first, isPrompt := strings.CutPrefix(row, "❯\u00a0")
		if command, isShell := strings.CutPrefix(row, "!\u00a0"); isShell {
			first = "!" + command
		} else if !isPrompt {
			continue
		}
		box := []string{first}
		for _, row := range rows[top+1:] {
			if strings.HasPrefix(row, "─") {
				return strings.Join(box, "\n"), true
			}
			box = append(box, strings.TrimPrefix(row, "  "))
		}
	}
	return "", false
}

// SeeBox waits until the input box holds exactly text. In a lived-in home, ghost text counts as "".
func (h *Human) SeeBox(text string) {
	h.w.t.Helper()
	h.Await(fmt.Sprintf("%q in the input box", text), func(screen grid.Grid) bool {
		box, found := Box(screen)
		return found && (box == text || text == "" && h.w.User.habits.ghostText && isGhostText(box, screen))
	})
}

// isGhostText knows Claude's hint and the model's suggestion by their words, and by the cursor standing before them.
func isGhostText(box string, screen grid.Grid) bool {
	const firstColumn = 2
	return screen.CursorX == firstColumn && (box == Suggestion || strings.HasPrefix(box, `Try "`))
}

// Draft types one line into the empty box and leaves it there.
func (h *Human) Draft(text string) {
	h.w.t.Helper()
	h.Type(text)
	h.SeeBox(text)
}

// Submit types one line into the empty box and sends it.
func (h *Human) Submit(text string) {
	h.w.t.Helper()
	h.Draft(text)
	h.PressSubmit()
}

// PressSubmit presses the user's key that sends what is in the box: Enter, unless the home is lived in.
func (h *Human) PressSubmit() {
	h.w.t.Helper()
	h.Press(h.w.User.habits.submit)
}

// PressCancel presses the user's key that interrupts a turn: Esc, unless the home is lived in.
func (h *Human) PressCancel() {
	h.w.t.Helper()
	const vimInsert = "-- INSERT --" // Claude ignores the key in that mode
	if strings.Contains(h.Screen().Text(), vimInsert) {
		h.Press(Esc)
		h.SeeNo(vimInsert)
	}
	h.Press(h.w.User.habits.cancel)
}

// ClearLine deletes the line of the box that the cursor is in.
func (h *Human) ClearLine() {
	h.w.t.Helper()
	h.Press(Ctrl('E'), Ctrl('U'))
}

// ReadDialog waits for a dialog with text in it, and then takes a moment as a person does:
// Claude drops the keys that come just after a dialog opens, and shows no sign when that is over.
func (h *Human) ReadDialog(text string) {
	h.w.t.Helper()
	h.See(text)
	time.Sleep(time.Second)
}
