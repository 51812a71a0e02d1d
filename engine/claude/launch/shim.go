package launch

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"kaiwu/engine/api"
)

const claudeIsAScript api.Code = "hosts.claude_is_a_script"

// withoutShim returns the claude.exe behind the claude.cmd that npm, pnpm or Yarn makes on Windows.
// The script itself is never run: cmd.exe would read its arguments, which may hold a prompt, as commands.
func withoutShim(path string) (string, error) {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".cmd" && extension != ".bat" {
		return path, nil
	}
	script, _ := os.ReadFile(path)
	// %dp0% and %~dp0 stand for the script's folder.
	if target := regexp.MustCompile(`(?i)"%~?dp0%?\\?([^"%]*claude\.exe)"`).FindSubmatch(script); target != nil {
		program := filepath.Join(filepath.Dir(path), strings.ReplaceAll(string(target[1]), `\`, "/"))
		if _, err := os.Stat(program); err == nil {
			return program, nil
		}
	}
	return "", claudeIsAScript.With(api.Args{Path: path})
}
