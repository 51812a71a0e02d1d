//go:build !windows

package zellij

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

//go:embed config.kdl
var config []byte

// Start starts a server, and returns when its command is ready. After an error the Server is still to be closed.
//
// A session that is created in the background is 50 by 50. So it is created by a client on a pty
// of the wanted size, which it keeps when that client has gone.
func Start(ctx context.Context, options Options) (Server, error) {
	s := Server{Executable: options.Executable, Dir: options.Dir}
	layoutFile := filepath.Join(s.Dir, "layout.kdl")
	if err := errors.Join(socket.Remove(s.Dir), socket.MakeDir(s.Dir)); err != nil {
		return s, err
	}
	if err := errors.Join(os.WriteFile(s.configFile(), config, 0o600), os.WriteFile(layoutFile, layout(options.Title, options.Command), 0o600)); err != nil {
		return s, err
	}
	argv, env := s.command("--session", session, "--new-session-with-layout", layoutFile)
	client := exec.Command(argv[0], argv[1:]...) //nolint:noctx // it is ended below
	client.Dir, client.Env = "/", process.Setenv(options.Env, env...)
	process.Detach(client)
	terminal, err := pty.StartWithSize(client, &pty.Winsize{Cols: uint16(options.Cols), Rows: uint16(options.Rows)})
	if err != nil {
		return s, err
	}
	defer func() { _ = terminal.Close() }()
	said := make(chan []byte, 1)
	go func() {
		output, _ := io.ReadAll(terminal)
		said <- output
	}()
	defer func() {
		_ = client.Process.Kill()
		_ = client.Wait()
	}()
	select {
	case <-options.Ready:
		s.Pane, s.Process = options.Processes()
		return s, nil
	case <-ctx.Done():
		return s, context.Cause(ctx)
	case output := <-said:
		words := strings.Fields(ansi.Strip(string(output)))
		return s, fmt.Errorf("zellij ended as soon as it had started: %s", strings.Join(words[max(len(words)-40, 0):], " "))
	}
}

func layout(title string, command []string) []byte {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	// zellij expands $NAME and ~ in the command, though not in its arguments.
	var out bytes.Buffer
	out.WriteString(`layout { pane name="` + quote.Replace(title) + `" borderless=true close_on_exit=true command="/bin/sh" { args "-c" "exec \"$@\"" "sh"`)
	for _, word := range command {
		out.WriteString(` "` + quote.Replace(word) + `"`)
	}
	out.WriteString("; }; }\n")
	return out.Bytes()
}

// Close ends the command and the server, and removes their folder. When ctx ends, it kills instead of waiting.
func (s Server) Close(ctx context.Context) error {
	if s.Process.PID == 0 {
		s.killSession(ctx)
	}
	relay.EndWithServer(ctx, s.Pane, s.Process)
	return socket.Remove(s.Dir)
}

// killSession ends a server whose command never said which process that is.
func (s Server) killSession(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, relay.EndTime)
	defer cancel()
	argv, env := s.command("kill-session", session)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = env
	_ = cmd.Run() // there may be none
}
