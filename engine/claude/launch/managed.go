package launch

import (
	"os"
	"path/filepath"
	"slices"

	"kaiwu/internal/pattern"
)

// managedDirs are where an administrator puts files for Claude on Linux, macOS and Windows.
var managedDirs = []string{"/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`}

const sideloadingKey = "disableSideloadFlags"

var sideloadingOff = pattern.Lazy(`"` + sideloadingKey + `"\s*:\s*true`)

// ForbidsSideloading reports whether an administrator makes Claude refuse to start with --plugin-dir or --mcp-config.
// Any source counts, even one that another overrules: without those flags Claude starts either way.
func ForbidsSideloading(env []string) bool {
	files := []string{filepath.Join(ClaudeDir(env), "remote-settings.json")} // Claude's copy of what the organisation's server says
	for _, dir := range managedDirs {
		dropIns, _ := filepath.Glob(filepath.Join(dir, "managed-settings.d", "*.json"))
		files = append(append(files, filepath.Join(dir, "managed-settings.json")), dropIns...)
	}
	return deviceForbidsSideloading() || slices.ContainsFunc(files, func(file string) bool {
		text, _ := readText(file) // most machines have none of them
		return sideloadingOff().Match(text)
	})
}

// forbidsServers reports whether Claude may not be given an MCP server in its arguments.
func forbidsServers(env []string) bool {
	return ForbidsSideloading(env) || slices.ContainsFunc(managedDirs, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "managed-mcp.json"))
		return err == nil
	})
}
