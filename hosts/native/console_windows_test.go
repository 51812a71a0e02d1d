package native

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/term"
)

const reportVariable = "KAIWU_TEST_REPORT"

func TestTheWindowsConsoleGivesTheJobItsKeyboardAndScreen(t *testing.T) {
	const argument = `"引号" & ; %PATH% \`
	if report := os.Getenv(reportVariable); report != "" { // this is the job
		found := fmt.Sprintln(term.IsTerminal(int(os.Stdin.Fd())), term.IsTerminal(int(os.Stdout.Fd())), os.Args[len(os.Args)-1])
		_ = os.WriteFile(report+".new", []byte(found), 0o600)
		_ = os.Rename(report+".new", report)
		return
	}
	self, _ := os.Executable()
	report := filepath.Join(t.TempDir(), "报告")
	job := Job{Argv: []string{self, "-test.run=" + t.Name(), argument}, Env: []string{reportVariable + "=" + report}}
	if err := ThisDesktop(os.Environ()).OpenTerminal(TerminalChoice{App: "console"}, job); err != nil {
		t.Fatal(err)
	}
	found, err := os.ReadFile(report)
	for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); found, err = os.ReadFile(report) {
		time.Sleep(20 * time.Millisecond)
	}
	if want := fmt.Sprintln(true, true, argument); string(found) != want {
		t.Errorf("the job found %q, %v; want %q", found, err, want)
	}
}
