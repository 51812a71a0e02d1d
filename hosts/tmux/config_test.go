//go:build !windows

package tmux

import (
	"os"
	"path/filepath"
	"testing"

	ht "kaiwu/hosts/internal/hoststest"
)

func TestItalicsStayItalicsWithEachSystemsConfiguration(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		t.Run(system, func(t *testing.T) {
			dir := ht.Dir(t)
			file := filepath.Join(dir, "tmux.conf")
			ht.Must(t, os.WriteFile(file, []byte(config(system)+"set -g destroy-unattached on\n"), 0o600))
			human := ht.NewHuman(t, []string{"PATH=" + os.Getenv("PATH")},
				"tmux", "-u", "-f", file, "-S", filepath.Join(dir, "socket"), "new-session", `printf '\033[3mslanted'; read line`)
			human.Sees("slanted")
			human.IsSent("\x1b[3m")
			human.Type("\r")
			human.Exits(0)
		})
	}
}
