package process

import "time"

// clockSlack allows for the clock being set while a process runs.
const clockSlack = time.Minute

// RunningSince reports whether the process that had this id at that moment still runs.
func RunningSince(pid int, moment time.Time) bool {
	return pid > 0 && Alive(pid) && birth(pid).Before(moment.Add(clockSlack))
}
