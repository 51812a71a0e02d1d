//go:build !windows

package native

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const awkward = "王 \"小明\" it's $(false) `false`; \\ *\n#"

// echoingJob writes its argument and a variable to a file.
func echoingJob(t *testing.T) (job Job, check func()) {
	file := filepath.Join(t.TempDir(), "echo")
	job = Job{Argv: []string{"/bin/sh", "-c", `printf '%s|%s' "$1" "$GIVEN" >"$0"`, file, awkward}, Env: []string{"GIVEN=" + awkward}}
	return job, func() {
		t.Helper()
		if got, err := os.ReadFile(file); string(got) != awkward+"|"+awkward {
			t.Errorf("the job got %q, %v", got, err)
		}
	}
}

func TestGhosttyOnAMacGetsTheJobAsOneArgument(t *testing.T) {
	job, check := echoingJob(t)
	argv, err := desktopWith("darwin", nil, "Ghostty.app").command(TerminalChoice{}, job)
	if err != nil {
		t.Fatal(err)
	}
	_, arguments, _ := strings.Cut(strings.Join(argv, "\x00"), "--args\x00")
	for argument := range strings.SplitSeq(arguments, "\x00") {
		if !strings.HasPrefix(argument, "--") {
			t.Errorf("%q may be taken for a document", argument)
		}
	}
	command := strings.TrimPrefix(argv[len(argv)-1], "--initial-command=")
	if output, err := exec.CommandContext(t.Context(), "/bin/bash", "-c", "exec -l "+command).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	check()
}

func TestKonsoleFindsNoVariableToExpand(t *testing.T) {
	job, check := echoingJob(t)
	argv, err := desktopWith("linux", nil, "konsole").command(TerminalChoice{}, job)
	if err != nil || argv[1] != "-e" || regexp.MustCompile(`\$\w`).MatchString(strings.Join(argv, " ")) {
		t.Fatalf("got %q, %v", argv, err)
	}
	if output, err := exec.CommandContext(t.Context(), argv[2], argv[3:]...).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	check()
}

func TestWarpGetsAScriptThatDoesNotStay(t *testing.T) {
	job, check := echoingJob(t)
	scripts := t.TempDir()
	t.Setenv("TMPDIR", scripts)
	_, how, err := desktopWith("darwin", nil, "Warp.app", "Terminal.app").opening(TerminalChoice{}, job)
	if err != nil || strings.Join(how.argv, " ") != "/usr/bin/open -a /found/Warp.app" {
		t.Fatalf("got %q, %v", how.argv, err)
	}
	how.argv = []string{"/usr/bin/env"}
	if err := how.open("Warp", nil); err != nil {
		t.Error(err)
	}
	check()
	how.argv = []string{"/usr/bin/false"}
	if err := how.open("Warp", nil); err == nil {
		t.Error("an app that did not open was not reported")
	}
	if left, _ := os.ReadDir(scripts); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestARefusedAutomationIsToldFromOtherFailures(t *testing.T) {
	failWith := func(complaint string) error {
		_, how, _ := desktopWith("darwin", nil, "Terminal.app").opening(TerminalChoice{}, attach)
		how.argv = []string{"/bin/sh", "-c", `echo "$0" >&2; exit 1`, complaint}
		return how.open("Terminal", nil)
	}
	for _, complaint := range []string{
		"142:165: execution error: Not authorized to send Apple events to Terminal. (-1743)",
		"142:165: execution error: 未获得授权将Apple事件发送给Terminal。 (-1743)",
	} {
		if refused, ok := errors.AsType[*AutomationError](failWith(complaint)); !ok || refused.App != "Terminal" {
			t.Errorf("%s: got %v", complaint, failWith(complaint))
		}
	}
	const late = "execution error: Terminal got an error: AppleEvent timed out. (-1712)"
	if err := failWith(late); err == nil || err.Error() != "Terminal: "+late {
		t.Errorf("got %v", err)
	}
}
