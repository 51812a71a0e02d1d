package engine

import (
	"context"
	"reflect"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/filewatch"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/profiles"
	"kaiwu/engine/settings"
)

// saveGap covers the moment in which an editor has emptied a file and not yet written it.
const saveGap = 25 * time.Millisecond

func (e *engine) preferenceRoutes(r routes) {
	stream(r, api.WatchSettings, e.watchSettings)
	method(r, api.InspectClaude, e.inspectClaude)
	method(r, api.InspectHosts, e.inspectHosts)
	e.profileRoutes(r)
}

func (e *engine) watchSettings(ctx context.Context, _ api.None, send func(api.Preferences) error) error {
	changed := make(chan struct{}, 1)
	for _, path := range []string{e.home.SettingsFile(), profiles.File(e.home)} {
		stop, err := filewatch.Watch(path, func() {
			select {
			case changed <- struct{}{}:
			default:
			}
		})
		if err != nil {
			return api.WatchFailed.With(api.Args{Path: path, Detail: err.Error()})
		}
		defer stop()
	}
	var sent api.Preferences
	for {
		if now := e.preferences(sent); !reflect.DeepEqual(now, sent) {
			if err := send(now); err != nil {
				return err
			}
			sent = now
		}
		select {
		case <-changed:
			time.Sleep(saveGap)
		case <-ctx.Done():
			return nil
		}
	}
}

// preferences keeps the last state of a file that cannot be read, so that a slip of the pen changes nothing.
func (e *engine) preferences(last api.Preferences) api.Preferences {
	now := api.Preferences{Settings: last.Settings, Profiles: last.Profiles, Models: launch.Models()}
	if list, err := e.profiles(api.Caller{}).List(); err == nil {
		now.Profiles = list
	} else {
		now.Problem = api.AsProblem(err)
	}
	if list, err := settings.List(e.home.SettingsFile()); err == nil {
		now.Settings = list
	} else if now.Problem = api.AsProblem(err); now.Settings == nil {
		now.Settings = settings.Defaults()
	}
	return now
}
