package engine

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"

	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
	"kaiwu/internal/daemon"
	"kaiwu/internal/process"
	"kaiwu/internal/socket"
)

const (
	// An engine that finds the lock taken waits this long for the other one to serve, or to finish stopping.
	otherEnginePatience = 15 * time.Second
	otherEngineCheck    = 5 * time.Millisecond
)

var errOtherEngine = errors.New("another engine serves this home")

// Main is `kaiwu engine run`. It prints one api.Started line, and serves until it is told to stop.
func Main(version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// Whoever started the engine stops listening after the one line, if not before.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	report := func(problem *api.Problem) { _ = json.NewEncoder(os.Stdout).Encode(api.Started{Problem: problem}) }

	err := run(ctx, version, func() { report(nil) })
	switch problem, known := errors.AsType[*api.Problem](err); {
	case err == nil:
		return 0
	case errors.Is(err, errOtherEngine):
		report(nil)
		return 0
	case known:
		report(problem)
	case errors.Is(err, syscall.ENOSPC):
		home, _ := homedir.Find()
		report(api.DiskFull.With(api.Args{Path: home.Data}))
	default:
		report(api.EngineStartFailed.Because(err))
	}
	return 1
}

func run(ctx context.Context, version string, serving func()) error {
	home, err := homedir.Find()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(home.Data, 0o700); err != nil {
		return err
	}
	// The caller's folder must stay free to be removed or unmounted.
	if err := os.Chdir(home.Data); err != nil {
		return err
	}
	own, err := ownBuild(version)
	if err != nil {
		return err
	}
	lock, err := lockHome(ctx, home, own)
	if err != nil {
		return err
	}
	var engine *engine
	// This is deferred first so that it runs last, when the lock is free for the next engine.
	defer func() {
		if engine != nil {
			engine.server.succession.startSuccessor()
		}
	}()
	defer lock.Close()
	startLog(home)
	// An engine that somebody runs by hand, or as a service of their own, stays where they put it.
	if os.Getenv(process.DetachedVariable) != "" {
		daemon.GiveScope(ctx, "engine", process.Identify(os.Getpid()))
	}

	entrance, err := openEntrance(home)
	if err != nil {
		return err
	}
	defer entrance.shut()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if engine, err = open(ctx, home, own, stop); err != nil {
		return err
	}
	defer engine.close()
	slog.Info("engine started", "version", version, "pid", os.Getpid())
	serving()
	engine.server.serve(ctx, entrance)
	return nil
}

func lockHome(ctx context.Context, home homedir.Home, own build) (*flock.Flock, error) {
	lock := flock.New(home.EngineLock())
	for deadline := time.Now().Add(otherEnginePatience); time.Now().Before(deadline); time.Sleep(otherEngineCheck) {
		if !laterEngineIsDue(home, own) {
			if locked, err := lock.TryLock(); locked || err != nil {
				return lock, err
			}
		}
		if conn, err := socket.Dial(ctx, home.EngineSocket()); err == nil {
			_ = conn.Close()
			return nil, errOtherEngine
		}
	}
	return nil, errors.New("another engine holds " + lock.Path() + " and does not answer")
}

func startLog(home homedir.Home) {
	log := &lumberjack.Logger{Filename: filepath.Join(home.Data, "engine.log"), MaxSize: 5, MaxBackups: 1}
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
	if crashes, err := os.OpenFile(filepath.Join(home.Data, "crash.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
		_ = crashes.Close()
	}
}
