//go:build !windows

package hosts_test

import (
	"os"
	"path/filepath"
	"testing"

	"kaiwu/hosts"
	ht "kaiwu/hosts/internal/hoststest"
)

func TestUsersZellijIsLeftAlone(t *testing.T) {
	t.Parallel()
	home := ht.Dir(t)
	config := filepath.Join(home, "config.kdl")
	ht.Must(t, os.WriteFile(config, []byte("this is { not valid"), 0o600))
	own := []string{path, "HOME=" + home, "TMPDIR=" + home, "ZELLIJ_CONFIG_FILE=" + config, "ZELLIJ_CONFIG_DIR=" + home}
	spec := specFor(t, hosts.Zellij)
	spec.Env = own
	s := openSpec(t, spec).on(hosts.Zellij).probed()
	command := s.terminal.Attach()
	human := ht.NewHuman(t, append(own, command.Env...), command.Argv...)
	human.Sees("ready")
	human.Type("\x1aa") // Ctrl+Z reaches no program
	s.probe.Reads("a")
	if files, _ := os.ReadDir(home); len(files) != 1 {
		t.Errorf("the user's home holds %v", files)
	}
}

func TestADetachedZellijWorksAndEndsWithItsProgram(t *testing.T) {
	s := open(t, hosts.Zellij)
	for _, text := range []string{"one", "two", "three"} {
		s.send(text)
		s.probe.Reads(text)
	}
	ht.Must(t, s.client.Stop(ht.Context(t)))
	if !ht.Eventually(func() bool { return !s.terminal.Zellij.Process.Alive() }) {
		t.Error("the server is left")
	}
}
