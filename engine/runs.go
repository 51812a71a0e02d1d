package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/session"
	"kaiwu/engine/store"
	"kaiwu/engine/workspace"
)

// longestDiff is what a review is handed at most. It can read the rest for itself.
const longestDiff = 300 << 10

// runIDLength is more than a session's, so that a run's id is never a session's and hardly ever comes twice.
const runIDLength = 10

// runRoutes start and stop runs: further Claudes that work on one task for a session.
type runRoutes struct {
	sessions *roster
	setup    setup
	plans    planner
}

func (ru runRoutes) register(r routes) {
	query(r, api.StartRun, ru.startRun)
	action(r, api.StopRun, func(ctx context.Context, s *session.Session, in api.AgentRef) error {
		return s.Runs.Stop(ctx, in.Agent)
	})
	action(r, api.ShareResult, ru.shareResult)
}

func (ru runRoutes) startRun(ctx context.Context, s *session.Session, in api.NewRun) (api.Agent, error) {
	ctx = context.WithoutCancel(ctx)
	parent, view := s.Record(), s.View()
	if err := ru.checkRun(ctx, view, in); err != nil {
		return api.Agent{}, err
	}
	runtime := api.SDK
	if parent.Runtime == api.Legacy {
		runtime = api.Legacy
	}
	if env := s.Environment(); env != nil {
		in.Env, parent.Profile = env, "" // the running Claude's environment has the profile's variables already
	}
	start, err := ru.plans.prepareAgain(parent, api.ResumeSession{Caller: in.Caller, Runtime: runtime})
	if err != nil {
		return api.Agent{}, err
	}

	record := store.Session{
		ID: api.NewID("r", runIDLength), Parent: parent.ID, Name: runName(view, in.Kind), Dir: parent.Dir, Created: time.Now().Round(0), Runtime: runtime,
		Task: in.Task, Run: &api.Run{Kind: in.Kind, Bounded: in.Bounded || in.Kind != api.DelegateRun, Findings: []api.Finding{}},
		Chosen: api.Controls{Model: parent.Chosen.Model, Effort: parent.Chosen.Effort, Mode: api.ModeDefault},
	}
	if in.Kind == api.DelegateRun {
		record.Chosen.Mode = cmp.Or(in.Mode, view.ModeForRuns())
	}
	briefing, err := ru.brief(ctx, record)
	if err != nil {
		return api.Agent{}, err
	}
	start.Launch.Args = append(launch.InheritedByRun(parent.ClaudeArgs, in.Kind), launch.RunArguments(in.Kind, briefing)...)
	start.Launch.Args = append(start.Launch.Args, launch.AllowReading(ru.setup.attachmentsDir(parent.ID)))
	run, err := s.Runs.Start(ctx, record, start)
	if err != nil {
		_ = os.Remove(briefing)
	}
	return run, err
}

// runName numbers a session's runs of one kind.
func runName(parent *api.Session, kind api.RunKind) string {
	highest := 0
	for _, agent := range parent.Agents {
		if number, ok := strings.CutPrefix(agent.Name, string(kind)+" "); ok && agent.Run != nil {
			n, _ := strconv.Atoi(number)
			highest = max(highest, n)
		}
	}
	return fmt.Sprint(kind, " ", highest+1)
}

func (ru runRoutes) checkRun(ctx context.Context, parent *api.Session, in api.NewRun) error {
	switch limit := parent.ModeForRuns(); {
	case ru.sessions.findRun(callingSession(ctx)) != nil:
		return api.RunInRun.Err()
	case in.Mode.LooserThan(limit):
		return api.RunTooLoose.With(api.Args{Mode: limit})
	case in.Kind == api.DelegateRun && callingSession(ctx) != parent.ID:
		if err := refuseInside(ctx, ru.sessions.loosensCaller(ctx, cmp.Or(in.Mode, limit))); err != nil {
			return err
		}
	}
	return cmp.Or(api.OneOf(api.UnknownRunKind, cmp.Or(in.Kind, " "), api.RunKinds), api.Controls{Mode: in.Mode}.Check(), api.CheckText(in.Task))
}

// brief writes what a run is told in its system prompt, and returns the file. It goes with the run's other files.
func (ru runRoutes) brief(ctx context.Context, run store.Session) (string, error) {
	diff := ""
	if run.Run.Kind == api.ReviewRun {
		var err error
		if diff, err = diffText(ctx, run.Dir); err != nil && !api.NotRepository.Is(err) {
			return "", err
		}
	}
	path := filepath.Join(ru.setup.home.SessionDir(run.ID), "briefing.md")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(launch.Briefing(run.Run.Kind, diff)), 0o600)
}

// diffText returns the staged, unstaged and new changes. Files that do not fit are only named.
func diffText(ctx context.Context, dir string) (string, error) {
	repository, err := workspace.Open(ctx, dir)
	if err != nil {
		return "", err
	}
	changes, err := repository.Changes(ctx)
	marks := map[api.LineKind]string{api.ContextLine: " ", api.AddedLine: "+", api.RemovedLine: "-"}
	var text strings.Builder
	for _, file := range changes.Files {
		fmt.Fprintf(&text, "=== %s (%s, %s)\n", file.Path, file.Area, file.Status)
		var lines strings.Builder
		if text.Len() < longestDiff {
			diff, _ := repository.Diff(ctx, api.DiffRequest{ChangedFile: file.ChangedFile}, nil) // an unreadable one is named
			for _, line := range diff.Lines {
				lines.WriteString(marks[line.Kind] + line.Text + "\n")
			}
		}
		if lines.Len() == 0 || text.Len()+lines.Len() > longestDiff {
			text.WriteString("(not shown)\n")
		} else {
			text.WriteString(lines.String())
		}
	}
	return text.String(), err
}

func (ru runRoutes) shareResult(ctx context.Context, s *session.Session, in api.AgentRef) error {
	run, err := s.View().FindAgent(in.Agent)
	if err != nil {
		return err
	}
	if run.Run == nil || run.Run.Report() == "" {
		return api.NoResult.With(api.Args{Name: run.Name})
	}
	text := ru.setup.say(sharedResult.With(api.Args{Name: run.Name, Value: run.Task, Detail: run.Run.Report()}))
	return s.Outbox.Send(context.WithoutCancel(ctx), api.Message{ID: api.NewMessageID(), Text: text, Delivery: api.Steer})
}

const sharedResult api.Code = "run.shared_result"
