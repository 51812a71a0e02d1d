package engine

import (
	"kaiwu/engine/api"
	"kaiwu/engine/claude/teams"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/handover"
	"kaiwu/engine/driver/headless"
	"kaiwu/engine/driver/legacy"
	"kaiwu/engine/driver/sdk"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/session"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
	"time"
)

// runtimes puts the runtimes together. Claude asks whether to trust a folder only in its terminal, so for the others Kaiwu asks.
func runtimes(user setup, database *store.Store) map[api.Runtime]driver.Runtime {
	base := headless.Runtime{Home: user.home, Kaiwu: user.kaiwu, Say: user.say}
	askingForTrust := func(runtime driver.Runtime) driver.Runtime {
		return handover.TrustFirst{Runtime: runtime, Folders: database, Say: user.say}
	}
	perTurn := legacy.Runtime{Runtime: base}
	return map[api.Runtime]driver.Runtime{
		api.Terminal: &terminal.Runtime{Home: user.home, Kaiwu: user.kaiwu, Say: user.say},
		api.SDK: askingForTrust(handover.Fallback{
			Runtime: sdk.Runtime{Runtime: base}, Name: api.SDK, Spare: perTurn, SpareName: api.Legacy,
		}),
		api.Legacy: askingForTrust(perTurn),
	}
}

func newCrew(claudeDir string, started time.Time, known []api.Agent, listener session.CrewListener) session.Crew {
	return teams.NewCrew(claudeDir, started, known, listener)
}

func chooseRuntime(wanted api.Runtime, current settings.Settings, features settings.Features) (api.Runtime, error) {
	switch {
	case wanted == api.Terminal && !features.UnifiedTerminal:
		return "", api.TerminalDisabled.Err()
	case wanted != "":
		return wanted, api.OneOf(api.UnknownRuntime, wanted, []api.Runtime{api.Terminal, api.SDK, api.Legacy})
	case current.Claude.UnifiedTerminal && features.UnifiedTerminal:
		return api.Terminal, nil
	}
	return api.SDK, nil
}
