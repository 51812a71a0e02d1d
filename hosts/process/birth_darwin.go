package process

import "time"

func birth(pid int) time.Time { return time.Unix(0, Identify(pid).Started) }
