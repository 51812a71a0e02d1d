package keymap

// ResumeInsert returns the key that takes vim back into INSERT mode with the caret in the column where it was.
// LeaveInsert moves the caret one to the left, except at the start of a line.
func ResumeInsert(column int) string {
	if column == 0 {
		return "i"
	}
	return "a"
}
