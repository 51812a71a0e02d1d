// Package livecheck does Kaiwu's main job with the user's own Claude Code on each usable host, and reports what held.
// The model is scripted and the home is a scratch one, so it costs no tokens and touches none of the user's files.
//
// The check runs in a process of its own. That process can take on the scratch environment, and it still
// clears up when whoever asked for it is interrupted or killed.
package livecheck

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/engine/settings"
	"kaiwu/internal/process"
)

// Role is the argument that makes kaiwu run Main.
const Role = "live-check"

const ended api.Code = "live.ended"

// order is what the check is to be done with.
type order struct {
	api.Caller
	// Claude is the setting claude.path.
	Claude string `json:"claude"`
}

// Run does the check with this kaiwu executable, and the Claude Code that a session of the home would run.
// It only reads that home's settings, and fails only if no trial could begin.
func Run(ctx context.Context, kaiwu string, home homedir.Home, caller api.Caller) (api.LiveReport, error) {
	chosen, err := settings.Load(home.SettingsFile())
	if err != nil {
		return api.LiveReport{}, err
	}
	check := exec.CommandContext(ctx, kaiwu, Role)
	process.Detach(check) // closing the terminal must not keep it from clearing up
	orders, err := check.StdinPipe()
	if err != nil {
		return api.LiveReport{}, err
	}
	check.Cancel = orders.Close
	go func() { _ = json.NewEncoder(orders).Encode(order{caller, chosen.Claude.Path}) }() // a check that gets no order ends
	output, err := check.Output()
	if err != nil {
		return api.LiveReport{}, ended.Because(err)
	}
	var result api.Result[api.LiveReport]
	if err := json.Unmarshal(output, &result); err != nil {
		return api.LiveReport{}, ended.Because(err)
	}
	if result.Problem != nil {
		return api.LiveReport{}, result.Problem
	}
	return result.Output, nil
}

// Main reads an order and prints a report. It gives up when its input ends.
func Main(version string) int {
	var given order
	if err := json.NewDecoder(os.Stdin).Decode(&given); err != nil {
		return 1
	}
	ctx, giveUp := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer giveUp()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		giveUp()
	}()
	report, err := carryOut(ctx, given, version)
	result := api.Result[api.LiveReport]{Output: report}
	if err != nil {
		result.Problem = api.AsProblem(err)
	}
	if json.NewEncoder(os.Stdout).Encode(result) != nil {
		return 1
	}
	return 0
}
