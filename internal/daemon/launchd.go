package daemon

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A process on macOS has the keychain of the login that it descends from, and the privacy grants of the app at the top
// of its family. A child can shed neither without C. A job of launchd has a family of its own, in the login that it is
// submitted to. So the job is `kaiwu launchd`, which starts the real process and stays as long as that does.
// The environment reaches it through a private socket, because a job's own is written to a file and listed by launchctl.

// Role is the argument that makes kaiwu such a job.
const Role = "launchd"

type launchd struct {
	// control runs launchctl.
	control func(ctx context.Context, args ...string) error
	// patience is how long a job has to report for work.
	patience time.Duration
}

var systemLaunchd = launchd{patience: 5 * time.Second, control: func(ctx context.Context, args ...string) error {
	return exec.CommandContext(ctx, "/bin/launchctl", args...).Run()
}}

// desktopDomain exists only while the user is logged in at the screen.
func desktopDomain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

// start makes a plain child where there is no job to be had, as over ssh with nobody logged in.
func (l launchd) start(ctx context.Context, kaiwu string, args, env []string) (io.ReadCloser, error) {
	if output, err := l.startJob(ctx, kaiwu, args, env); err == nil || ctx.Err() != nil {
		return output, err
	}
	return startChild(kaiwu, args, env)
}

func (l launchd) startJob(ctx context.Context, kaiwu string, args, env []string) (io.ReadCloser, error) {
	kaiwu, err := exec.LookPath(kaiwu)
	if err != nil {
		return nil, err
	}
	// Not os.TempDir, whose path may be too long for a socket.
	folder, err := os.MkdirTemp("/tmp", "kaiwu-job")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	// Each job has a label of its own: an engine starts its successor while its own job is still there.
	label := "app.kaiwu.engine." + rand.Text()
	socket, file := filepath.Join(folder, "starter"), filepath.Join(folder, label+".plist")
	if err := os.WriteFile(file, jobFile(label, append([]string{kaiwu, Role, label, socket}, args...)), 0o600); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, l.patience)
	defer cancel()
	listener, err := new(net.ListenConfig).Listen(waiting, "unix", socket)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(waiting, func() { _ = listener.Close() })

	var job net.Conn
	if err = l.control(waiting, "bootstrap", desktopDomain(), file); err == nil {
		job, err = listener.Accept()
	}
	if err != nil {
		l.remove(label)
		return nil, err
	}
	if err := json.NewEncoder(job).Encode([]byte(strings.Join(env, "\x00"))); err != nil {
		return nil, errors.Join(err, job.Close())
	}
	return job, nil
}

func (l launchd) remove(label string) {
	ctx, cancel := context.WithTimeout(context.Background(), l.patience)
	defer cancel()
	_ = l.control(ctx, "bootout", desktopDomain()+"/"+label) // there may be no such job
}

// jobFile describes a job that runs once, is not throttled as background work, and leaves its descendants running when it ends.
func jobFile(label string, argv []string) []byte {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	var arguments strings.Builder
	for _, argument := range argv {
		arguments.WriteString("<string>" + escape.Replace(argument) + "</string>")
	}
	return []byte(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>` + label + `</string>
<key>ProgramArguments</key><array>` + arguments.String() + `</array>
<key>RunAtLoad</key><true/>
<key>LaunchOnlyOnce</key><true/>
<key>ProcessType</key><string>Interactive</string>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`)
}

// Main is `kaiwu launchd LABEL SOCKET ARGS...`. It returns the exit status.
func Main(args []string) int { return systemLaunchd.main(args) }

func (l launchd) main(args []string) int {
	if len(args) < 3 {
		fmt.Fprintln(os.Stderr, "kaiwu launchd: Kaiwu starts this by itself, on macOS")
		return 2
	}
	defer l.remove(args[0])
	if err := runJob(args[1], args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "kaiwu launchd:", err)
		return 1
	}
	return 0
}

// runJob passes on launchd's request to end, which comes at logout.
func runJob(socket string, args []string) error {
	ending, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	child, err := startForStarter(socket, args)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ending, func() { _ = child.Process.Signal(syscall.SIGTERM) })()
	return child.Wait()
}

// startForStarter leaves the connection to the child alone, so that the starter notices if the child dies.
func startForStarter(socket string, args []string) (*exec.Cmd, error) {
	starter, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	defer starter.Close()
	var env []byte // not strings, which JSON would force to be UTF-8
	if err := json.NewDecoder(starter).Decode(&env); err != nil {
		return nil, err
	}
	output, err := starter.File()
	if err != nil {
		return nil, err
	}
	defer output.Close()
	child := detached(os.Args[0], args, strings.Split(string(env), "\x00"))
	child.Stdout = output
	return child, child.Start()
}
