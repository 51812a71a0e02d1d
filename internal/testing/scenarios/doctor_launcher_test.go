package scenarios

import (
	"path/filepath"
	"testing"
)

func TestDoctorLooksPastWhatALauncherPrints(t *testing.T) {
	w := parallelWorld(t)
	launcher := filepath.Join(w.Bin, "launcher")
	w.WriteFile(launcher, "#!/bin/sh\necho 'Welcome to work'\necho '{motd}'\nclaude \"$@\"\necho Goodbye\n")
	plain := w.Try("doctor").Status
	w.Kaiwu("config", "set", "claude.path", launcher)
	doctor := w.Try("doctor")
	doctor.Exits(plain)
	contains(t, doctor.Stdout, "Claude Code 2.")
	lacks(t, doctor.Stdout, "does not answer")
}
