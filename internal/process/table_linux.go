package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes descendants that lose their parent children of this process, which must then reap them.
func AdoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func table() []entry {
	files, _ := os.ReadDir("/proc")
	var all []entry
	for _, file := range files {
		if pid, err := strconv.Atoi(file.Name()); err == nil {
			if found, ok := lookUp(pid); ok {
				all = append(all, found)
			}
		}
	}
	return all
}

func lookUp(pid int) (entry, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return entry{}, false
	}
	// The fields follow the command's name, which is in brackets and may hold anything.
	const state, parent, threads, started = 0, 1, 17, 19
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= started {
		return entry{}, false
	}
	// The first thread shows as a zombie while the others still run.
	found := entry{pid: pid, zombie: fields[state][0] == 'Z' && string(fields[threads]) == "1"}
	_, err = fmt.Sscan(string(fields[parent])+" "+string(fields[started]), &found.parent, &found.started)
	return found, err == nil
}

func (id ID) birth() time.Time {
	const tick = time.Second / 100 // USER_HZ
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	return time.Now().Add(time.Duration(id.Started)*tick - time.Duration(uptime.Nano()))
}

func detached(pid int) bool {
	env, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return Getenv(strings.Split(string(env), "\x00"), DetachedVariable) != ""
}
