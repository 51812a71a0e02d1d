//go:build !windows

package daemon

import (
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain stands in for kaiwu. As a job, it prints what it would ask of launchctl.
func TestMain(m *testing.M) {
	switch os.Args[min(1, len(os.Args)-1)] {
	case Role:
		os.Exit(launchd{patience: time.Minute, control: func(_ context.Context, args ...string) error {
			_, err := fmt.Print(strings.Join(args, " "))
			return err
		}}.main(os.Args[2:]))
	case "serve":
		ending, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()
		fmt.Println(os.Getppid(), os.Getenv("GIVEN"), os.Getenv("OF_LAUNCHD"))
		<-ending.Done()
		fmt.Println("asked to end")
	case "greet":
		fmt.Println(os.Getppid(), os.Getenv("GIVEN"))
	case "die":
	default:
		m.Run()
	}
}

// fakeLaunchd runs a job as launchd does: from its file alone, with an environment of its own.
type fakeLaunchd struct {
	calls          []string
	file, contents string
	label          string
	job            *exec.Cmd
	jobSaid        strings.Builder
}

func (f *fakeLaunchd) control(_ context.Context, args ...string) error {
	if f.calls = append(f.calls, args[0]+" "+args[1]); args[0] != "bootstrap" {
		return nil
	}
	contents, err := os.ReadFile(args[2])
	var plist struct {
		Strings   []string `xml:"dict>string"`
		Arguments []string `xml:"dict>array>string"`
	}
	if err := errors.Join(err, xml.Unmarshal(contents, &plist)); err != nil {
		return err
	}
	f.file, f.contents, f.label = args[2], string(contents), plist.Strings[0]
	f.job = exec.Command(plist.Arguments[0], plist.Arguments[1:]...) //nolint:noctx // the test waits for it
	f.job.Dir, f.job.Env, f.job.Stdout = "/", []string{"OF_LAUNCHD=1"}, &f.jobSaid
	return f.job.Start()
}

func oddlyNamedKaiwu(t *testing.T) string {
	self, err := os.Executable()
	kaiwu := filepath.Join(t.TempDir(), "开物 <&> 'kaiwu'")
	if err := errors.Join(err, os.Symlink(self, kaiwu)); err != nil {
		t.Fatal(err)
	}
	return kaiwu
}

func TestAJobRunsWithTheCallersEnvironmentAndRemovesItself(t *testing.T) {
	const given = "secret 密钥 \xff"
	var fake fakeLaunchd
	output, err := launchd{fake.control, time.Minute}.start(t.Context(), oddlyNamedKaiwu(t), []string{"serve"}, []string{"GIVEN=" + given})
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	lines := bufio.NewReader(output)
	if line, _ := lines.ReadString('\n'); line != fmt.Sprintln(fake.job.Process.Pid, given, "") {
		t.Errorf("the job is %d, and its child said %q", fake.job.Process.Pid, line)
	}
	if _, err := os.Stat(filepath.Dir(fake.file)); err == nil || strings.Contains(fake.contents, "secret") {
		t.Errorf("the job's file is left, or held the environment:\n%s", fake.contents)
	}

	_ = fake.job.Process.Signal(syscall.SIGTERM)
	if rest, _ := io.ReadAll(lines); string(rest) != "asked to end\n" {
		t.Errorf("at logout the child said %q", rest)
	}
	if err := fake.job.Wait(); err != nil || fake.jobSaid.String() != "bootout "+desktopDomain()+"/"+fake.label {
		t.Errorf("the job ended with %v, and asked launchctl for %q", err, &fake.jobSaid)
	}
	if want := []string{fmt.Sprint("bootstrap gui/", os.Getuid())}; !slices.Equal(fake.calls, want) {
		t.Errorf("the starter asked launchctl for %q", fake.calls)
	}
}

func TestTheStarterNoticesAJobsChildThatDies(t *testing.T) {
	var fake fakeLaunchd
	output, err := launchd{fake.control, time.Minute}.start(t.Context(), oddlyNamedKaiwu(t), []string{"die"}, []string{"GIVEN=1"})
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	if said, err := io.ReadAll(output); len(said) > 0 || errors.Join(err, fake.job.Wait()) != nil {
		t.Errorf("got %q, %v", said, err)
	}
}

func TestWithoutAJobTheProcessStartsAllTheSame(t *testing.T) {
	for name, answer := range map[string]error{"nobody is logged in": errors.New("exit status 125"), "the job never runs": nil} {
		var last string
		mute := launchd{patience: 50 * time.Millisecond, control: func(_ context.Context, args ...string) error {
			last = args[0]
			return answer
		}}
		output, err := mute.start(t.Context(), oddlyNamedKaiwu(t), []string{"greet"}, []string{"GIVEN=kept"})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if said, _ := io.ReadAll(output); string(said) != fmt.Sprintln(os.Getpid(), "kept") || last != "bootout" {
			t.Errorf("%s: the child said %q, and launchctl was last asked to %s", name, said, last)
		}
		_ = output.Close()
	}
}
