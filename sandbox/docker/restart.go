package docker

import (
	"context"
	"time"

	"github.com/eveable/eveable/sandbox"
)

const (
	// restartLimit is how long an engine may be away before the work that needs it fails.
	restartLimit = 5 * time.Minute
	restartPoll  = 500 * time.Millisecond
	// An engine that is on its way down or up can answer a ping and still refuse a container.
	createTries = 3
)

// Enduring is a Provider that waits while its engine restarts.
type Enduring struct{ *Provider }

// Prepare implements sandbox.Provider.
func (e Enduring) Prepare(ctx context.Context, purpose sandbox.Purpose, progress func(string)) error {
	err := e.Provider.Prepare(ctx, purpose, progress)
	if err != nil && e.cameBack(ctx, progress) {
		return e.Provider.Prepare(ctx, purpose, progress)
	}
	return err
}

// Create implements sandbox.Provider.
func (e Enduring) Create(ctx context.Context, purpose sandbox.Purpose) (box sandbox.Sandbox, err error) {
	if err := e.Prepare(ctx, purpose, nil); err != nil {
		return nil, err
	}
	for try := 1; ; try++ {
		if box, err = e.Provider.Create(ctx, purpose); err == nil || try == createTries {
			return box, err
		}
		if !e.cameBack(ctx, nil) && !e.answers(ctx) {
			return nil, err
		}
	}
}

// cameBack reports whether the engine was away, and has returned.
func (e Enduring) cameBack(ctx context.Context, progress func(string)) bool {
	ctx, cancel := context.WithTimeout(ctx, restartLimit)
	defer cancel()
	for away := false; ; away = true {
		select {
		case <-time.After(restartPoll):
		case <-ctx.Done():
			return false
		}
		if e.answers(ctx) {
			return away
		} else if !away && progress != nil {
			progress("Waiting for the Docker engine")
		}
	}
}

func (e Enduring) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	_, err := e.engine.Ping(ctx)
	return err == nil
}
