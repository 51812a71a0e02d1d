package claudetest

import "path/filepath"

// ManagedSettings starts the engine on a machine whose administrator gave Claude these settings, in a file of this name.
// No variable moves Claude's /etc/claude-code. So the engine, and all that it starts, sees an /etc of its own.
// Call it before any command has started an engine.
func (w *World) ManagedSettings(name, settings string) {
	w.t.Helper()
	layer := filepath.Join(w.Root, "etc")
	w.WriteFile(filepath.Join(layer, "claude-code", name), settings)
	w.Run("", "unshare", "--mount", "--map-current-user", "--keep-caps",
		"sh", "-c", `mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && exec kaiwu ls`, layer).OK()
}
