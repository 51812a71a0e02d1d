package launch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAScriptOfAPackageManagerLeadsToItsClaudeExe(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "张 三")
	shim, program := filepath.Join(dir, "claude.cmd"), filepath.Join(dir, "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe")
	if err := errors.Join(os.MkdirAll(filepath.Dir(program), 0o700), os.WriteFile(program, nil, 0o700)); err != nil {
		t.Fatal(err)
	}
	for script, want := range map[string]string{
		"SET dp0=%~dp0\r\n" + `"%dp0%\node_modules\@anthropic-ai\claude-code\bin\claude.exe"   %*`: program,
		`@"%~dp0\..\张 三\node_modules\@anthropic-ai\claude-code\bin\claude.exe" %*`:                 program,
		`"%dp0%\node.exe" "%dp0%\node_modules\@anthropic-ai\claude-code\cli.js" %*`:                "",
		`"%dp0%\gone\claude.exe" %*`: "",
	} {
		if err := os.WriteFile(shim, []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		if got, err := Find(shim, nil); got != want || claudeIsAScript.Is(err) != (want == "") {
			t.Errorf("%s: got %q, %v", script, got, err)
		}
	}
}
