package engine

import (
	"kaiwu/engine/api"
	claudestream "kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/handover"
	"kaiwu/engine/driver/headless"
	"kaiwu/engine/driver/legacy"
	"kaiwu/engine/driver/sdk"
	"kaiwu/engine/driver/terminal"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
)

// runtimes puts the runtimes together. Only in its terminal does Claude itself ask about trust.
func (e *engine) runtimes(kaiwu string, database *store.Store) map[api.Runtime]driver.Runtime {
	base := headless.Runtime{Home: e.home, Kaiwu: kaiwu, Say: e.say}
	askingForTrust := func(runtime driver.Runtime) driver.Runtime {
		return handover.TrustFirst{Runtime: runtime, Folders: database, Say: e.say}
	}
	perTurn := legacy.Runtime{Runtime: base}
	return map[api.Runtime]driver.Runtime{
		api.Terminal: &terminal.Runtime{Home: e.home, Kaiwu: kaiwu, Say: e.say},
		api.SDK: askingForTrust(handover.Fallback{
			Runtime: sdk.Runtime{Runtime: base}, Name: api.SDK, Spare: perTurn, SpareName: api.Legacy,
		}),
		api.Legacy: askingForTrust(perTurn),
	}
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

// checkOptions refuses advanced options when they are set, and not only when a session would start with them.
func checkOptions(setting api.Setting) error {
	if known, _ := settings.Pick(settings.Defaults(), setting.Key); known.Key != settings.KeyAdvancedOptions {
		return nil
	}
	_, err := claudestream.ParseOptions(setting.Value)
	return err
}
