package scenarios

import (
	"testing"

	"golang.org/x/sys/unix"

	"kaiwu/engine/api"
)

// A limit on the size of the engine's files stands in for a full disk, which only root could make.
// Writes then fail with EFBIG instead of ENOSPC, so either error of storage is right.
func TestFullDiskRefusesAMessageAndLosesNothing(t *testing.T) {
	w, s, h := attached(t)
	h.Draft("in the way")
	s.Held(s.Send("accepted before"), api.ForDraft)

	engine := int(w.Engine().Pid)
	var usual unix.Rlimit
	w.Check(unix.Prlimit(engine, unix.RLIMIT_FSIZE, nil, &usual))
	w.Check(unix.Prlimit(engine, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1, Max: usual.Max}, nil))
	failsWithOneOf(t, s.Try("send", "refused"), api.DiskFull, api.StorageFailed)
	equal(t, "the number of pending messages", len(s.Show().Pending), 1)

	w.Check(unix.Prlimit(engine, unix.RLIMIT_FSIZE, &usual, nil))
	s.Send("accepted after")
	h.ClearLine()
	w.Expect("accepted before", "accepted after")
	s.Idle()
	s.Ask("that was all")
}
