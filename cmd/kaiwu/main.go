// Command kaiwu is Kaiwu's command line. The same executable runs as the engine, the relay, the keeper and Claude's hook.
//
// It starts for every hook, so it spares itself the reading of a container's limits.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"os"

	"kaiwu"
	"kaiwu/assets"
	"kaiwu/engine"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/history"
	"kaiwu/engine/leadtools"
	"kaiwu/engine/livecheck"
	"kaiwu/engine/profiles/keyring"
	"kaiwu/hosts/console"
	"kaiwu/hosts/relay"
	"kaiwu/internal/daemon"
	"kaiwu/internal/tether"
)

func main() { os.Exit(runRole(os.Args[1:])) }

// runRole picks the role before any command is built, because Claude waits for a hook many times a turn.
func runRole(args []string) int {
	switch optional(args, 0) {
	case "hook":
		return hooks.Main(args[1:])
	case "tools":
		return leadtools.Main(args[1:], kaiwu.Version(), assets.Open(func() string { return "en" }).Error)
	case "relay":
		return relay.Main(args[1:])
	case "console":
		return console.Main(args[1:])
	case daemon.Role:
		return daemon.Main(args[1:])
	case tether.Role:
		return tether.Main(args[1:])
	case livecheck.Role:
		return livecheck.Main(kaiwu.Version())
	case "keyring":
		return keyring.Main()
	case "engine":
		if len(args) == 2 && args[1] == "run" {
			return engine.Main(kaiwu.Version())
		} else if len(args) == 2 && args[1] == "index" {
			return history.IndexerMain()
		}
	}
	return runCommandLine(args)
}
