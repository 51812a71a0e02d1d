package engine

import (
	"context"
	"log/slog"
	"reflect"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	claudestream "kaiwu/engine/claude/stream"
	"kaiwu/engine/profiles"
	"kaiwu/engine/settings"
	"kaiwu/internal/filewatch"
)

// saveGap covers the moment in which an editor has emptied a file and not yet written it.
const saveGap = 25 * time.Millisecond

// preferenceRoutes read, change and follow the settings.
type preferenceRoutes struct{ setup setup }

func (p preferenceRoutes) register(r routes) {
	method(r, api.ListSettings, func(context.Context, api.None) ([]api.Setting, error) {
		return settings.List(p.setup.home.SettingsFile())
	})
	method(r, api.SetSetting, func(ctx context.Context, setting api.Setting) (api.None, error) {
		if err := refuseInside(ctx, loosensPolicy(setting)); err != nil {
			return api.None{}, err
		}
		if err := checkOptions(setting); err != nil {
			return api.None{}, err
		}
		return api.None{}, settings.Set(p.setup.home.SettingsFile(), setting.Key, setting.Value)
	})
	stream(r, api.WatchSettings, p.watchSettings)
}

// checkOptions refuses advanced options when they are set, and not only when a session would start with them.
func checkOptions(setting api.Setting) error {
	if known, _ := settings.Pick(settings.Defaults(), setting.Key); known.Key != settings.KeyAdvancedOptions {
		return nil
	}
	_, err := claudestream.ParseOptions(setting.Value)
	return err
}

func (p preferenceRoutes) watchSettings(ctx context.Context, _ api.None, send func(api.Preferences) error) error {
	changed := make(chan struct{}, 1)
	var lookAgain <-chan time.Time
	for _, path := range []string{p.setup.home.SettingsFile(), profiles.File(p.setup.home)} {
		stop, err := filewatch.Watch(path, func() {
			select {
			case changed <- struct{}{}:
			default:
			}
		})
		if err != nil {
			// The system allows only so many watches. Clients cannot work without the settings, so the stream goes on.
			slog.Warn("cannot watch a file, and will read it every second", "path", path, "error", err)
			lookAgain = time.Tick(time.Second)
			continue
		}
		defer stop()
	}
	var sent api.Preferences
	for {
		if now := p.preferences(sent); !reflect.DeepEqual(now, sent) {
			if err := send(now); err != nil {
				return err
			}
			sent = now
		}
		select {
		case <-changed:
			time.Sleep(saveGap)
		case <-lookAgain:
		case <-ctx.Done():
			return nil
		}
	}
}

// preferences keeps the last state of a file that cannot be read, so that a slip of the pen changes nothing.
func (p preferenceRoutes) preferences(last api.Preferences) api.Preferences {
	now := api.Preferences{Settings: last.Settings, Profiles: last.Profiles, Models: launch.Models()}
	if list, err := p.setup.profiles(api.Caller{}).List(); err == nil {
		now.Profiles = list
	} else {
		now.Problem = api.AsProblem(err)
	}
	if list, err := settings.List(p.setup.home.SettingsFile()); err == nil {
		now.Settings = list
	} else if now.Problem = api.AsProblem(err); now.Settings == nil {
		now.Settings = settings.Defaults()
	}
	return now
}
