//go:build !windows

package launch

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
)

// deviceForbidsSideloading looks at the configuration profiles of a Mac, for the device and for its users.
// They are binary property lists, in which only the key is plain to see, so one that sets it to false counts too.
func deviceForbidsSideloading() bool {
	const dir, name = "/Library/Managed Preferences", "com.anthropic.claudecode.plist"
	ofUsers, _ := filepath.Glob(filepath.Join(dir, "*", name))
	return slices.ContainsFunc(append(ofUsers, filepath.Join(dir, name)), func(file string) bool {
		profile, _ := os.ReadFile(file)
		return bytes.Contains(profile, []byte(sideloadingKey))
	})
}
