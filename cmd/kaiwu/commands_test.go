package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kaiwu/engine/api"
)

func TestWrongUsageExitsWithTwoAndNamesTheCause(t *testing.T) {
	b := newBench(t)
	for line, cause := range map[string]string{
		"atach api":               "Did you mean attach?",
		"answr --request q1":      "Did you mean answer?",
		"queue":                   "ls, edit, move",
		"engine walk":             `"walk"`,
		"help nothing":            `"nothing"`,
		"send api":                "TEXT is missing",
		"send api two words":      `"words"`,
		"send api -5":             "Put -- before",
		"send api hi --mode":      "--mode needs a value",
		"wait api --timeout 30":   "Give a unit",
		"set api":                 "--model",
		"queue move api m1 first": `"first"`,
		"clear-draft api":         "--yes",
		"completion csh":          "bash, zsh",
	} {
		stdout, stderr := b.expect(statusUsage, strings.Fields(line)...)
		mentions(t, stderr, cause, "--help")
		if stdout != "" {
			t.Errorf("kaiwu %s printed %q", line, stdout)
		}
	}
	b.expect(statusUsage, "wait", "")
	b.expect(statusUsage, "queue", "rm", "api", "")
	if len(b.inputs) > 0 {
		t.Errorf("the engine was called: %s", b.inputs)
	}
}

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, member := range cmd.Commands() {
		eachCommand(member, visit)
	}
}

func TestEveryCommandAndFlagHasHelpAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t)
	eachCommand(b.cli(io.Discard, io.Discard).rootCommand(), func(cmd *cobra.Command) {
		for _, b.language = range []string{"en", "zh-CN"} {
			help, _ := b.expect(0, append([]string{"help"}, strings.Fields(cmd.CommandPath())[1:]...)...)
			if strings.Contains(help, "cli.") || !strings.Contains(help, usageLine(cmd)) {
				t.Errorf("%s in %s:\n%s", cmd.CommandPath(), b.language, help)
			}
		}
		named := []string{cmd.CommandPath()}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { named = append(named, "--"+flag.Name) })
		for _, name := range named {
			if !strings.Contains(string(manual), name) {
				t.Errorf("docs/cli.md does not mention %s", name)
			}
		}
	})
}

func TestEveryMessageInTheCodeHasAWording(t *testing.T) {
	c := newBench(t).cli(io.Discard, io.Discard)
	used := regexp.MustCompile(`\b[cp]\.(?:text|format|failure|misuse)\("([\w.-]*\w)"[,)]|"((?:advice|doctor|clear-draft)\.\w+)"`)
	files, _ := filepath.Glob("*.go")
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range used.FindAllStringSubmatch(string(source), -1) {
			found++
			if _, worded := c.optionalText(match[1] + match[2]); !worded {
				t.Errorf("%s: no wording for %s", file, match[0])
			}
		}
	}
	if found == 0 {
		t.Fatal("the pattern no longer finds any message")
	}
}

func TestNewPassesTheCallersFolderAndEnvironment(t *testing.T) {
	b := newBench(t)
	t.Setenv("ANTHROPIC_MODEL", "mine")
	returns(b, api.New, session(api.Starting))
	if stdout, stderr := b.expect(0, "new", "项目", "--mode", "plan"); stdout != "k7f3\n" || stderr != "" {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
	dir, _ := filepath.Abs("项目")
	if got := received(b, api.New)[0]; got.Dir != dir || got.Controls.Mode != api.ModePlan || !slices.Contains(got.Env, "ANTHROPIC_MODEL=mine") {
		t.Errorf("asked for %s in mode %q with %d variables", got.Dir, got.Controls.Mode, len(got.Env))
	}
}

func TestTablesAlignWithChinese(t *testing.T) {
	b := newBench(t)
	b.language = "zh-CN"
	chinese := session(api.Busy)
	chinese.Name = "项目甲\x1b[31m"
	returns(b, api.List, []api.Session{session(api.Idle), chinese})
	stdout, _ := b.expect(0, "ls")
	lines := strings.Split(stdout, "\n")
	column := func(line int, cell string) int { return ansi.StringWidth(strings.Split(lines[line], cell)[0]) }
	if want := column(0, "文件夹"); column(1, "/src") != want || column(2, "/src") != want {
		t.Errorf("the folders do not line up:\n%s", stdout)
	}
}

func TestJSONListsAreNeverNull(t *testing.T) {
	b := newBench(t)
	returns(b, api.List, nil)
	returns(b, api.Show, session(api.Idle))
	list, _ := b.expect(0, "ls", "--json")
	one, _ := b.expect(0, "show", "api", "--json")
	mentions(t, list+one, "[]\n", `"pending":[]`, `"requests":[]`, `"recipients":[]`)
}

func TestControlSequencesNeverReachTheTerminal(t *testing.T) {
	b := newBench(t)
	returns(b, api.Screen, "a\x1b]52;c;aGk=\x07b\x1b[2Jc\u009b\r\bd\t中\n")
	if stdout, _ := b.expect(0, "screen", "api"); stdout != "abcd\t中\n" {
		t.Errorf("printed %q", stdout)
	}
}

func TestAFailedWriteFailsTheCommand(t *testing.T) {
	reader, writer := io.Pipe()
	_ = reader.CloseWithError(errors.New("no space left on device"))
	var stderr strings.Builder
	if status := newBench(t).cli(writer, &stderr).run([]string{"version"}); status != statusFailed {
		t.Errorf("status %d", status)
	}
	mentions(t, stderr.String(), "no space left")
}

func TestSessionsCompleteByNameAndID(t *testing.T) {
	b := newBench(t)
	returns(b, api.List, []api.Session{session(api.Idle)})
	stdout, _ := b.expect(0, cobra.ShellCompRequestCmd, "queue", "rm", "")
	mentions(t, stdout, "api\tidle", "k7f3\tapi")
}

func TestAttachPicksAmongRunningTerminals(t *testing.T) {
	first, second, stopped := session(api.Idle), session(api.Busy), session(api.Stopped)
	second.ID, stopped.ID = "p2q9", "z0z0"
	first.Can.Attach, second.Can.Attach, stopped.Can.Attach = true, true, true
	b := newBench(t)
	pick := func(sessions ...api.Session) (string, error) {
		returns(b, api.List, sessions)
		return b.cli(io.Discard, io.Discard).pickSession()
	}
	if id, err := pick(stopped, first); id != first.ID {
		t.Errorf("with one running: %q, %v", id, err)
	}
	if id, err := pick(first, second); err == nil {
		t.Errorf("with nobody to ask it picked %q", id)
	}
	b.personTypes("2\n")
	if id, err := pick(stopped, first, second); id != second.ID {
		t.Errorf("the person picked the second and got %q, %v", id, err)
	}
}

func TestAttachEnvironmentReplacesAndUnsets(t *testing.T) {
	got := attachEnvironment([]string{"TMUX=x", "TMUX_PANE=1", "LANG=C"}, api.AttachCommand{Env: []string{"LANG=C.UTF-8"}, Unset: []string{"TMUX"}})
	if !slices.Equal(got, []string{"TMUX_PANE=1", "LANG=C.UTF-8"}) {
		t.Errorf("got %q", got)
	}
}

func TestClearDraftShowsItAndClearsOnlyOnYes(t *testing.T) {
	draft := api.Draft{Text: "写到一半", Partial: true}
	for reply, status := range map[string]int{"y\n": 0, "\n": statusFailed, "": statusFailed} {
		b := newBench(t)
		b.personTypes(reply)
		returns(b, api.ReadDraft, draft)
		returns(b, api.ClearDraft, api.None{})
		_, stderr := b.expect(status, "clear-draft", "api")
		mentions(t, stderr, draft.Text, "cannot be copied")
		cleared := slices.Contains(received(b, api.ClearDraft), api.ShownDraft{Ref: ref("api"), Draft: draft})
		if cleared != (status == 0) {
			t.Errorf("after %q: cleared is %v", reply, cleared)
		}
	}
}

func TestAHostMeansATerminal(t *testing.T) {
	b := newBench(t)
	returns(b, api.New, session(api.Starting))
	b.expect(0, "new", "--host", "zellij")
	if got := received(b, api.New)[0].Runtime; got != api.Terminal {
		t.Errorf("the runtime is %q", got)
	}
}

func TestAUsageLimitIsShownInClaudesWords(t *testing.T) {
	b := newBench(t)
	stopped := session(api.Idle)
	stopped.Usage.Limit = "Resets at 5pm"
	returns(b, api.Show, stopped)
	returns(b, api.List, []api.Session{stopped})
	stdout, _ := b.expect(0, "show", "api")
	mentions(t, stdout, "Resets at 5pm", "kaiwu set k7f3 --model")
	stdout, _ = b.expect(0, "ls")
	mentions(t, stdout, "usage limit")
}

func TestPathsCountFromTheRootOrElseFromHere(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(root, fstest.MapFS{"go.mod": {}, "src/go.mod": {}, "src/登录.go": {}, "src/gone.go": {}})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "src"))
	known := api.Changes{Root: root, Files: []api.FileChange{{ChangedFile: api.ChangedFile{Path: "gone.go"}}}}
	for name, want := range map[string]string{
		"go.mod": "go.mod", "gone.go": "gone.go", "src/登录.go": "src/登录.go", "登录.go": "src/登录.go",
		"../go.mod": "go.mod", filepath.Join(root, "src", "go.mod"): "src/go.mod", "../../outside": "../../outside",
	} {
		if got := pathInRepository(known, name); got != want {
			t.Errorf("%s is read as %s", name, got)
		}
	}
}
