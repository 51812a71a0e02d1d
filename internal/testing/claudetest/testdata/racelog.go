package main

import (
	"os"
	"path/filepath"
	"syscall"
)

// The test kit adds this file to a Kaiwu that it builds with the race detector. The detector takes the place for
// its reports from the environment alone, and a relay is started with hardly any. So it starts itself again.
func init() {
	if os.Getenv("GORACE") != "" {
		return
	}
	self, err := os.Executable()
	if err == nil {
		// By default the detector holds up the end of each command for a second.
		options := "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(filepath.Dir(self), "race-report")
		err = syscall.Exec(self, os.Args, append(os.Environ(), options))
	}
	panic(err)
}
