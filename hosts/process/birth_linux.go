package process

import (
	"time"

	"golang.org/x/sys/unix"
)

func birth(pid int) time.Time {
	const tick = time.Second / 100 // USER_HZ
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	return time.Now().Add(time.Duration(Identify(pid).Started)*tick - time.Duration(uptime.Nano()))
}
