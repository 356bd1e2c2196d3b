package agent

import (
	"context"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/eveable/eveable/sandbox"
)

// PrepareSandbox does the one-time set-up in the background, so that the first build need not wait for all of it.
func (a *Agent) PrepareSandbox() {
	a.spawn(func() {
		err := a.prepare(a.background, sandbox.App, func(line string) { a.Logger.Info("setting up the sandbox", "step", line) })
		if err != nil && a.background.Err() == nil {
			a.Logger.Error("the sandbox could not be set up; the next build tries again", "error", err)
		}
	})
}

// prepare readies a toolchain. Callers share one run, which a cancelled turn does not end, and each hears its progress.
func (a *Agent) prepare(ctx context.Context, purpose sandbox.Purpose, progress func(string)) error {
	shared, _ := a.setups.LoadOrStore(purpose, &setup{listeners: map[*func(string)]bool{}})
	run := shared.(*setup)
	defer run.listen(progress)()
	select {
	case done := <-run.flight.DoChan("", func() (any, error) {
		defer run.tell("")
		return nil, a.Provider.Prepare(a.background, purpose, run.tell)
	}):
		return done.Err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// setup is the preparing of one toolchain.
type setup struct {
	flight singleflight.Group

	mu        sync.Mutex
	listeners map[*func(string)]bool
	doing     string // empty when nothing is under way
}

func (s *setup) listen(hear func(string)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners[&hear] = true
	if s.doing != "" {
		hear(s.doing)
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.listeners, &hear)
	}
}

func (s *setup) tell(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.doing = line; line == "" {
		return
	}
	for hear := range s.listeners {
		(*hear)(line)
	}
}
