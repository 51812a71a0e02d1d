package settings

import (
	"context"
	"reflect"
	"time"

	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/hosts/native"
)

const shellDeadline = 10 * time.Second

// Link is the way to the engine's settings, for every window that shows some. Its state belongs to the UI thread.
type Link struct {
	// Preferences is empty until the engine has first been heard.
	Preferences api.Preferences
	Words       *assets.Catalog
	// Offline is why the engine cannot be reached.
	Offline error

	ctx         context.Context //nolint:containedctx // it ends every call when the app does
	client      *client.Client
	environment []string
	do          func(func())
	listeners   []func()
	// lastSet closes when the latest change has been taken, so that changes keep their order.
	lastSet chan struct{}
}

// NewLink returns a link whose calls end with ctx. environment is the app's own, and do runs a function on the UI thread.
func NewLink(ctx context.Context, client *client.Client, environment []string, do func(func())) *Link {
	return &Link{ctx: ctx, client: client, environment: environment, do: do, Words: assets.Open(func() string { return "" })}
}

// Listen has changed called after each change.
func (l *Link) Listen(changed func()) { l.listeners = append(l.listeners, changed) }

// Learn takes the next state of the app's mirror. The listeners hear only of changes to the settings or the connection.
func (l *Link) Learn(state client.State) {
	now, offline := state.Preferences, state.Offline
	if (offline == nil) == (l.Offline == nil) && reflect.DeepEqual(now, l.Preferences) {
		return
	}
	if language := now.Value(api.KeyLanguage); language != l.Preferences.Value(api.KeyLanguage) {
		l.Words = assets.Open(func() string { return language })
	}
	l.Preferences, l.Offline = now, offline
	for _, changed := range l.listeners {
		changed()
	}
}

// Set changes a setting. The change itself comes back through Learn.
func (l *Link) Set(key, value string, done func(error)) {
	before, taken := l.lastSet, make(chan struct{})
	l.lastSet = taken
	go func() {
		if before != nil {
			<-before
		}
		_, err := api.SetSetting.Call(l.ctx, l.client, api.Setting{Key: key, Value: value})
		close(taken)
		l.do(func() { done(err) })
	}()
}

// Finish waits until the engine has taken the changes that are on their way, or ctx ends.
func (l *Link) Finish(ctx context.Context) {
	if l.lastSet != nil {
		select {
		case <-l.lastSet:
		case <-ctx.Done():
		}
	}
}

// asUser runs work off the UI thread with the environment that a session would get now, and then done on it.
func asUser[Out any](l *Link, work func(api.Caller) (Out, error), done func(Out, error)) {
	go func() {
		ctx, cancel := context.WithTimeout(l.ctx, shellDeadline)
		defer cancel()
		env, _ := native.LoginEnvironment(ctx, l.environment) // usable all the same; starting a session says why
		out, err := work(api.Caller{Env: env})
		l.do(func() { done(out, err) })
	}()
}

// Inspect calls a method that asks what the user has.
func Inspect[Out any](l *Link, method api.Method[api.Caller, Out], done func(Out, error)) {
	asUser(l, func(caller api.Caller) (Out, error) { return method.Call(l.ctx, l.client, caller) }, done)
}
