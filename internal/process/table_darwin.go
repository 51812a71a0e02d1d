package process

import (
	"time"

	"golang.org/x/sys/unix"
)

// AdoptOrphans does nothing: macOS gives every orphan to launchd.
func AdoptOrphans() {}

func table() []entry {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := make([]entry, len(infos))
	for i := range infos {
		all[i] = entryOf(&infos[i])
	}
	return all
}

func lookUp(pid int) (entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return entryOf(info), true
}

func entryOf(info *unix.KinfoProc) entry {
	const zombieState = 5 // SZOMB
	return entry{
		pid:     int(info.Proc.P_pid),
		parent:  int(info.Eproc.Ppid),
		started: info.Proc.P_starttime.Nano(),
		zombie:  info.Proc.P_stat == zombieState,
	}
}

func (id ID) birth() time.Time { return time.Unix(0, id.Started) }

// detached need not look: once its parent has ended, such a process belongs to launchd.
func detached(int) bool { return false }
