package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
	"kaiwu/tray"
)

// dunst is a real notification daemon. Its menu of buttons is a script that picks the one named in a file.
type dunst struct {
	*screen
	mu     sync.Mutex
	titles []string // of all that it has been sent, oldest first
	drawn  string   // the last one, as markup
}

func (s *screen) startDunst() *dunst {
	menu, config := filepath.Join(s.Root, "menu"), filepath.Join(s.Root, "dunstrc")
	s.WriteFile(menu, "#!/bin/sh\ntee \"$0.offered\" | grep -F -f \"$0.wanted\"\n")
	s.WriteFile(config, "[global]\ndmenu = "+menu+"\nmarkup = full\nformat = \"%b\"\nstack_duplicates = false\n[urgency_normal]\ntimeout = 0\n")
	daemon := s.Command(s.t.Context(), "stdbuf", "-oL", "dunst", "-config", config, "-print")
	printed, err := daemon.StdoutPipe()
	s.Check(err)
	s.Background(daemon)
	d := &dunst{screen: s}
	go func() {
		for lines := bufio.NewScanner(printed); lines.Scan(); {
			d.mu.Lock()
			switch name, value, _ := strings.Cut(strings.TrimSpace(lines.Text()), ": "); name {
			case "summary":
				d.titles = append(d.titles, strings.Trim(value, "'"))
			case "formatted":
				d.drawn = value
			}
			d.mu.Unlock()
		}
	}()
	s.AwaitService("org.freedesktop.Notifications")
	return d
}

func (d *dunst) sent() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.titles)
}

// await waits until the newest notifications have these titles, and no more than those are on the screen.
func (d *dunst) await(titles ...string) {
	d.t.Helper()
	d.Eventually(fmt.Sprintf("the notifications %q", titles), func() bool {
		shown := d.Run("", "dunstctl", "count", "displayed").OK()
		d.mu.Lock()
		defer d.mu.Unlock()
		return shown == fmt.Sprint(len(titles)) && slices.Equal(d.titles[max(len(d.titles)-len(titles), 0):], titles)
	})
}

func (d *dunst) press(button string) {
	d.t.Helper()
	d.WriteFile(filepath.Join(d.Root, "menu.wanted"), button+"\n")
	d.Run("", "dunstctl", "context").OK()
}

func TestANotificationHasButtonsShowsTextAsTextAndIsWithdrawn(t *testing.T) {
	s := newScreen(t)
	daemon := s.startDunst()
	t.Setenv(claudetest.BusVariable, s.Getenv(claudetest.BusVariable))
	clicked := make(chan tray.Action, 10)
	notifier := tray.NewNotifier(func(action tray.Action) { clicked <- action }, tray.Sender{})
	defer notifier.Close()
	ask := func(name, request, command string) {
		notifier.Show(tray.State{Words: words, Sessions: annotated([]api.Session{{
			ID: "s", Name: name, State: api.Waiting,
			Requests: []api.Request{{ID: request, Kind: api.PermissionRequest, Title: "Bash", Detail: command, Options: []api.Option{{ID: api.Allow}, {ID: api.Deny}}}},
		}})})
		daemon.await(name + " needs you")
	}
	expect := func(want tray.Action) {
		t.Helper()
		select {
		case got := <-clicked:
			if got != want {
				t.Errorf("the click did %+v", got)
			}
		case <-time.After(claudetest.Patience):
			t.Fatal("the click did nothing")
		}
	}

	ask("api", "q1", "cat <b>x</b> && ls")
	time.Sleep(600 * time.Millisecond) // an answer in the first half second is ignored
	daemon.press("#Allow once")
	expect(tray.Action{Verb: tray.Answer, Session: "s", Request: "q1", Option: api.Allow})
	daemon.mu.Lock()
	if !strings.Contains(daemon.drawn, "cat &lt;b&gt;x&lt;/b&gt; &amp;&amp; ls") {
		t.Errorf("the daemon draws %s", daemon.drawn)
	}
	daemon.mu.Unlock()

	ask("answered elsewhere", "q2", "ls")
	ask("网站", "q3", "ls\nmake install")
	daemon.press("#Review")
	expect(tray.Action{Verb: tray.Show, Session: "s", Request: "q3"})
	if offered, _ := os.ReadFile(filepath.Join(s.Root, "menu.offered")); strings.Contains(string(offered), "Allow") || !strings.Contains(string(offered), "Deny") {
		t.Errorf("a command of two lines has the buttons\n%s", offered)
	}

	ask("at the end", "q4", "ls")
	notifier.Close()
	daemon.await()
}
