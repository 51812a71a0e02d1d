package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/attention"
	"kaiwu/internal/testing/claudetest"
	"kaiwu/tray"
)

// alone runs the test again in a process of its own, since a process can have only one tray, once.
// It reports whether this is that process.
func alone(t *testing.T) bool {
	const variable = "KAIWU_TEST_ALONE"
	if os.Getenv(variable) != "" {
		return true
	}
	t.Setenv(variable, "1")
	output, err := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=5m", "-test.run=^"+t.Name()+"$").CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

var words = assets.Open(func() string { return "en" })

func startTray(t *testing.T) (*tray.Tray, trayMenu, <-chan tray.Action) {
	s := newBus(t, claudetest.NewPlainWorld(t))
	t.Setenv(claudetest.BusVariable, s.Getenv(claudetest.BusVariable))
	clicked := make(chan tray.Action, 100)
	icon, start, stop := tray.New(func(action tray.Action) { clicked <- action })
	start()
	t.Cleanup(stop)
	return icon, s.trayOf(os.Getpid()), clicked
}

func permission(number int) api.Request {
	return api.Request{
		ID: fmt.Sprint("q", number), Kind: api.PermissionRequest, Title: "Bash", Detail: fmt.Sprint("step ", number), Options: []api.Option{{ID: api.Allow}},
	}
}

func TestAnOpenSubmenuHitsItsRequestWhileTenSessionsWorkAndOthersArrive(t *testing.T) {
	if !alone(t) {
		return
	}
	icon, menu, clicked := startTray(t)
	sessions := make([]api.Session, 10)
	for i := range sessions {
		sessions[i] = api.Session{ID: fmt.Sprint(i), Name: fmt.Sprint("s", i), State: api.Busy}
	}
	show := func() { icon.Show(tray.State{Words: words, Sessions: annotated(sessions)}.Menu()) }
	ask := func(session, number int) int32 {
		sessions[session].Requests = []api.Request{permission(number)}
		show()
		return menu.await(fmt.Sprintf("s%d: Bash “step %d”", session, number), "Allow")
	}
	for number := range 30 { // a morning's requests, which use up spare items
		ask(0, number)
		sessions[0].Requests = nil
		show()
		menu.await("Nothing needs you")
	}

	shown := ask(5, 100)
	for number := range 12 {
		for i := range sessions {
			sessions[i].Pending = make([]api.Pending, (number+i)%3)
			show()
		}
		ask(number%5, 200+number)
	}
	menu.press(shown)
	select {
	case action := <-clicked:
		if action.Request != "q100" || action.Option != api.Allow {
			t.Errorf("the click did %+v", action)
		}
	case <-time.After(claudetest.Patience):
		t.Fatal("the click was dropped")
	}

	t.Log("what the menu does not show leaves it untouched")
	revision := func(title string) uint32 {
		sessions[9].Name = title // the last item to change
		show()
		menu.await(title)
		version, err := menu.object.GetProperty("com.canonical.dbusmenu.Version")
		menu.Check(err)
		return version.Value().(uint32)
	}
	before := revision("before")
	for tokens := range 100 {
		sessions[tokens%10].Usage.OutputTokens = tokens
		show()
	}
	if changes := revision("after") - before; changes != 1 {
		t.Errorf("the menu changed %d times for one new name", changes)
	}
}

func TestTheMenuChangesInPlaceAndNoItemServesTwoRequests(t *testing.T) {
	if !alone(t) {
		return
	}
	icon, menu, clicked := startTray(t)

	show := func(state api.State, requests ...int) {
		sessions := []api.Session{{ID: "a", Name: "api", State: api.Waiting}, {ID: "w", Name: "website", State: state}}
		for _, number := range requests {
			sessions[0].Requests = append(sessions[0].Requests, permission(number))
		}
		icon.Show(tray.State{Words: words, Sessions: annotated(sessions)}.Menu())
	}
	allow := func(number int) int32 { return menu.await(fmt.Sprintf("api: Bash “step %d”", number), "Allow") }

	show(api.Idle, 0)
	first, stopItem := allow(0), menu.await("website · idle", "Stop")
	show(api.Busy, 0, 1)
	allow(1)
	if allow(0) != first || menu.await("website · working", "Stop") != stopItem {
		t.Error("a new request or state replaced items that were on show")
	}

	seen := map[int32]bool{first: true}
	for number := 2; number < 70; number++ { // more than the menu has spare items for
		show(api.Busy, number)
		item := allow(number)
		if seen[item] {
			t.Fatalf("request %d got an item that was used before", number)
		}
		seen[item] = true
		menu.await("Quit", "Stop all") // after a rebuild, the last item to come back
		menu.press(first)
		menu.press(item)
		if action := <-clicked; action.Request != fmt.Sprint("q", number) {
			t.Fatalf("a click on request %d did %+v", number, action)
		}
	}
}

// annotated completes the sessions as the engine does.
func annotated(sessions []api.Session) (views []api.Session) {
	for _, session := range sessions {
		views = append(views, attention.Annotated(session))
	}
	return views
}

// At a logout the bus can end before the app, which still has drafts to save.
func TestTheTrayOutlivesItsBus(t *testing.T) {
	if !alone(t) {
		return
	}
	icon, menu, _ := startTray(t)
	show := func(state api.State) {
		icon.Show(tray.State{Words: words, Sessions: annotated([]api.Session{{ID: "s", Name: "api", State: state}})}.Menu())
	}
	show(api.Idle)
	menu.await("api · idle")
	shared, err := dbus.SessionBus() // systray's connection
	menu.Check(err)
	menu.Check(shared.Close())

	warned, logged := io.Pipe()
	slog.SetDefault(slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelWarn})))
	show(api.Busy)
	if line, _ := bufio.NewReader(warned).ReadString('\n'); !strings.Contains(line, "icon") {
		t.Errorf("the log says %q", line)
	}
}
