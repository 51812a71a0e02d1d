// Package conpty runs programs on a pseudoconsole of Windows.
//
// The ConPTY that comes with Windows redraws a program's output in its own way. Microsoft's current one passes it on
// unchanged, so Kaiwu's packages bring that one along, and the system's serves only where it is missing or fails.
package conpty

import "path/filepath"

// Shipped returns where Microsoft's ConPTY lies if it came with this executable: the library, and the host that it starts.
// They have a folder of their own because the executable's is on the PATH, where other terminals look for such a library.
func Shipped(executable string) (library, host string) {
	dir := filepath.Join(filepath.Dir(executable), "conpty")
	return filepath.Join(dir, "conpty.dll"), filepath.Join(dir, "OpenConsole.exe")
}
