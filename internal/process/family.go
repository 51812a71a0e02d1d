package process

// Generations returns how far the process is below ancestor: 0 for ancestor itself, 1 for its child, and so on.
// It reports false for a process that does not descend from it.
func Generations(pid, ancestor int) (count int, descends bool) {
	// The table can change while it is read, and so seem to hold a circle.
	const deepest = 64
	for ; pid > 0 && count < deepest; pid, count = parentOf(pid), count+1 {
		if pid == ancestor {
			return count, true
		}
	}
	return 0, false
}
