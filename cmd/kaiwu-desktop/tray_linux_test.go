package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/claudetest"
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

func TestTheMenuChangesInPlaceAndNoItemServesTwoRequests(t *testing.T) {
	if !alone(t) {
		return
	}
	s := newBus(t, claudetest.NewPlainWorld(t))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", s.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	clicked := make(chan tray.Action, 100)
	icon, start, stop := tray.New(func(action tray.Action) { clicked <- action })
	start()
	defer stop()
	menu, words := s.trayOf(os.Getpid()), assets.Open(func() string { return "en" })

	show := func(state api.State, requests ...int) {
		sessions := []api.Session{{ID: "a", Name: "api", State: api.Waiting}, {ID: "w", Name: "website", State: state}}
		for _, number := range requests {
			sessions[0].Requests = append(sessions[0].Requests, api.Request{
				ID: fmt.Sprint("q", number), Kind: api.PermissionRequest, Title: "Bash", Detail: fmt.Sprint("step ", number), Options: []api.Option{{ID: api.Allow}},
			})
		}
		icon.Show(tray.State{Words: words, Sessions: sessions}.Menu())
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
	for number := 2; number < 40; number++ { // more than the menu has spare items for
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
