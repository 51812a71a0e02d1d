package handover

import (
	"context"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// Fallback is Runtime, or else Spare if that turns out to be unusable. Either must be able to adopt what the other started.
type Fallback struct {
	driver.Runtime
	Spare           driver.Runtime
	Name, SpareName api.Runtime
}

// Start implements driver.Runtime.
func (f Fallback) Start(ctx context.Context, launch driver.Launch, observer driver.Observer) (driver.Process, error) {
	c := newChain(observer)
	first := firstTry{c, func(why *api.Problem) {
		c.fail(c.next(func() (driver.Process, error) {
			observer.Notice(api.NoticeFallback.With(api.Args{Detail: why.Args.Detail}))
			return f.Spare.Start(context.WithoutCancel(ctx), launch, &spare{chain: c, names: f})
		}))
	}}
	if err := c.next(func() (driver.Process, error) { return f.Runtime.Start(ctx, launch, first) }); err != nil {
		return nil, err
	}
	return c, nil
}

// firstTry observes the runtime that was asked for.
type firstTry struct {
	*chain
	fallBack func(why *api.Problem)
}

func (t firstTry) Exited(exit driver.Exit) {
	if exit.Unusable {
		go t.fallBack(exit.Problem)
	} else {
		t.chain.Exited(exit)
	}
}

// spare observes the other one.
type spare struct {
	*chain
	names  Fallback
	last   driver.Status
	worked bool
}

func (s *spare) Report(report driver.Report) {
	s.last, report.Status.Runtime = report.Status, s.names.SpareName
	s.worked = s.worked || slices.ContainsFunc(report.Evidence, func(news evidence.Evidence) bool {
		record, recorded := news.(evidence.Record)
		return recorded && (record.Kind == evidence.Ran || record.Kind == evidence.CommandRan)
	})
	s.chain.Report(report)
}

// Exited gives the session its own runtime back if the spare did no better: the fault was then elsewhere.
func (s *spare) Exited(exit driver.Exit) {
	if !s.worked {
		s.last.Runtime = s.names.Name
		s.chain.Report(driver.Report{Status: s.last})
	}
	s.chain.Exited(exit)
}
