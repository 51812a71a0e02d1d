package terminal

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/hosts/grid"
	"kaiwu/hosts/relay"
	"kaiwu/internal/filewatch"
)

const (
	conversation = "11111111-1111-4111-8111-111111111111"
	standInFlag  = "stand-in"
)

// standIn is a process that only gives the replayed Claude an id that is alive.
var standIn *exec.Cmd

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, standInFlag) {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	standIn = exec.Command(os.Args[0], standInFlag)
	input, err := standIn.StdinPipe()
	if err == nil {
		err = standIn.Start()
	}
	if err != nil {
		panic(err)
	}
	defer input.Close()
	m.Run()
}

// replay plays recorded screens, hooks and files to the driver, in virtual time. It is the driver's relay and its observer.
// Each of its steps returns once the driver has nothing more to do.
type replay struct {
	*testing.T
	claude *claude

	mu      sync.Mutex
	toLink  *json.Encoder
	frame   relay.State
	written []string
	// rollbacks counts the times that the relay was asked to undo a write.
	rollbacks int
	// react is Claude's reaction to the keys that Kaiwu writes. It returns the name of the next screen, or "".
	react func(keys string) string
	// redrawn marks the screens as a console's own drawing, and before is put at the start of their input box.
	redrawn bool
	before  string

	now      driver.Status
	log      driver.Log
	evidence []evidence.Evidence
	verdict  evidence.Verdict
}

// play runs a test on a Claude that shows nothing yet. With an adoption, an earlier engine started it, and left that mark.
func play(t *testing.T, adoption *driver.Adoption, leftMark string, test func(*replay)) {
	t.Helper()
	dir := t.TempDir()
	// The process's one file watcher has to start outside virtual time, which would stand still while it waits for the system.
	stop, err := filewatch.Watch(filepath.Join(dir, "nothing"), func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	synctest.Test(t, func(t *testing.T) {
		r := &replay{T: t, frame: relay.State{PID: standIn.Process.Pid}, react: func(string) string { return "" }}
		runtime := &Runtime{Say: func(problem *api.Problem) string { return string(problem.Code) }}
		r.claude = runtime.newClaude("test", handle{ClaudeDir: dir, Started: time.Now(), LiveControls: true}, adoption != nil, r)
		r.claude.guard.wake = func(func()) {} // the steps say when a file has changed
		var caughtUp func()
		if adoption != nil {
			r.claude.adopt(*adoption)
			r.frame.Mark, caughtUp = leftMark, func() {}
		}
		ours, theirs := net.Pipe()
		r.toLink = json.NewEncoder(ours)
		go r.serve(ours)
		go func() { _, _ = r.claude.link.follow(relay.NewClient(theirs), caughtUp) }()
		defer r.claude.Leave()
		test(r)
	})
}

// playReady is play with a Claude that has started and is idle.
func playReady(t *testing.T, test func(*replay)) {
	t.Helper()
	play(t, nil, "", func(r *replay) {
		r.show("idle-manual")
		r.activity(status.Idle)
		r.hook(`"source":"startup"`)
		r.pass(time.Second)
		r.evidence = nil
		test(r)
	})
}

// serve speaks the relay's protocol, and agrees to everything.
func (r *replay) serve(conn net.Conn) {
	for requests := json.NewDecoder(conn); ; {
		var request struct {
			ID    uint64
			Op    string
			Write relay.Write
		}
		if requests.Decode(&request) != nil {
			return
		}
		r.mu.Lock()
		if keys := string(request.Write.Data); keys != "" {
			r.written = append(r.written, keys)
			if next := r.react(keys); next != "" {
				r.sendFrame(next)
			}
		} else if request.Op == "rollback" {
			r.rollbacks++
		}
		_ = r.toLink.Encode(map[string]uint64{"id": request.ID})
		r.mu.Unlock()
	}
}

func (r *replay) sendFrame(name string) {
	var capture struct{ Size, Cursor [2]int }
	r.check(json.Unmarshal(r.recording("screen/testdata/2.1.358/"+name+".json"), &capture))
	emulator := grid.NewEmulator(capture.Size[0], capture.Size[1])
	defer emulator.Close()
	lines := bytes.TrimSuffix(r.recording("screen/testdata/2.1.358/"+name+".ansi"), []byte("\n"))
	lines = bytes.Replace(lines, []byte("❯\u00a0"), []byte("❯\u00a0"+r.before), 1)
	_, err := emulator.Write(bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n")))
	r.check(err)
	r.frame.Grid = emulator.Snapshot()
	r.frame.Grid.CursorX, r.frame.Grid.CursorY = capture.Cursor[0]+utf8.RuneCountInString(r.before), capture.Cursor[1]
	r.frame.Grid.Redrawn = r.redrawn
	_ = r.toLink.Encode(map[string]relay.State{"state": r.frame})
}

func (r *replay) check(err error) {
	r.Helper()
	if err != nil {
		r.Error(err)
	}
}

func (r *replay) recording(path string) []byte {
	data, err := os.ReadFile(filepath.Join("../../claude", path))
	r.check(err)
	return data
}

func (r *replay) write(path string, content []byte) {
	r.check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.check(os.WriteFile(path, content, 0o600))
}

// pass lets virtual time go by.
func (r *replay) pass(duration time.Duration) {
	r.claude.Screen() // taking the lock orders what the test has read before what a timer will report
	time.Sleep(duration)
	synctest.Wait()
}

// show puts a captured screen up.
func (r *replay) show(name string) {
	synctest.Wait()
	r.mu.Lock()
	r.sendFrame(name)
	r.mu.Unlock()
	synctest.Wait()
}

// typeUntil is a key of the user's, after which Claude shows that screen.
func (r *replay) typeUntil(name string) {
	r.frame.Keys, r.frame.LastKey = r.frame.Keys+1, time.Now()
	r.show(name)
}

func (r *replay) statusFile(pid int, conversation string, activity status.Activity) (path string) {
	// The process is real, so its start must not lie in the virtual past.
	started := time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)
	content, _ := json.Marshal(status.Status{
		PID: pid, Conversation: conversation, Activity: activity, Version: "2.1.358", StartedAt: started.UnixMilli(), ChangedAt: time.Now().UnixMilli(),
	})
	path = status.Path(r.claude.handle.ClaudeDir, pid)
	r.write(path, content)
	return path
}

// activity has Claude change its status file.
func (r *replay) activity(activity status.Activity) {
	r.pass(time.Millisecond)
	r.statusFile(r.frame.PID, conversation, activity)
	r.claude.guard.update(r.claude.files.readStatus)
	r.pass(time.Millisecond)
}

func (r *replay) transcriptPath(conversation string) string {
	return filepath.Join(r.claude.handle.ClaudeDir, "projects", "demo", conversation+".jsonl")
}

func (r *replay) transcript(content []byte) {
	r.write(r.transcriptPath(conversation), content)
	r.claude.guard.update(r.claude.files.readTranscript)
}

// hook runs the first recorded hook whose payload has all these parts. The channel gets its output when it ends.
func (r *replay) hook(parts ...string) <-chan string { return r.hookIn(conversation, parts...) }

func (r *replay) hookIn(conversation string, parts ...string) <-chan string {
	r.Helper()
	for line := range bytes.Lines(r.recording("hooks/testdata/2.1.358-payloads.jsonl")) {
		if slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(line, []byte(part)) }) {
			continue
		}
		var fields map[string]json.RawMessage
		r.check(json.Unmarshal(line, &fields))
		fields["session_id"], _ = json.Marshal(conversation)
		fields["transcript_path"], _ = json.Marshal(r.transcriptPath(conversation))
		payload, _ := json.Marshal(fields)
		output := make(chan string, 1)
		go func() { output <- string(r.claude.Hook(context.Background(), payload)) }()
		synctest.Wait()
		return output
	}
	r.Fatalf("no recorded hook has %q", parts)
	return nil
}

func (r *replay) deliver(text string) error {
	defer synctest.Wait()
	return r.claude.Deliver(r.Context(), driver.Message{ID: "m1", Text: text, Conversation: r.now.Conversation, Began: time.Now()})
}

func (r *replay) Report(report driver.Report) {
	r.now, r.evidence = report.Status, append(r.evidence, report.Evidence...)
	if report.Log != nil {
		r.log = *report.Log
	}
}

func (r *replay) Notice(problem *api.Problem)            { r.Errorf("unexpected notice %v", problem) }
func (r *replay) Exited(exit driver.Exit)                { r.Errorf("unexpected exit %+v", exit) }
func (r *replay) Check(evidence.Prompt) evidence.Verdict { return r.verdict }
func (r *replay) Recall() []driver.Message               { return nil }

// reported returns the evidence of one type so far.
func reported[T evidence.Evidence](r *replay) (found []T) {
	for _, news := range r.evidence {
		if wanted, ok := news.(T); ok {
			found = append(found, wanted)
		}
	}
	return found
}

func (r *replay) problem() api.Code {
	if r.now.Problem == nil {
		return ""
	}
	return r.now.Problem.Code
}

func equal[T comparable](r *replay, what string, got, want T) {
	r.Helper()
	if got != want {
		r.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
