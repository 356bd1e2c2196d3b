package agent

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/eveable/eveable/internal/cluster"
	"github.com/eveable/eveable/internal/store"
)

const jobRetry = time.Second

// runNext is a job of the queue. It takes the session's oldest unfinished input, so jobs need no order of their own.
// Whatever keeps the turn from ending, the job waits and tries again.
func (a *Agent) runNext(job context.Context, sessionID string) error {
	ctx, cancel := context.WithCancel(job)
	defer cancel()
	defer context.AfterFunc(a.background, cancel)()
	for told := ""; ctx.Err() == nil; {
		err := a.runAtHome(ctx, sessionID)
		if err == nil || errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err.Error() != told && ctx.Err() == nil && !errors.Is(err, ErrStopping) {
			told = err.Error()
			a.Logger.Warn("a turn is waiting", "session", sessionID, "error", err)
		}
		select {
		case <-time.After(jobRetry):
		case <-ctx.Done():
		}
	}
	// DBOS keeps a job for the next start only if its own shutdown ended it.
	<-job.Done()
	return job.Err()
}

func (a *Agent) runAtHome(ctx context.Context, sessionID string) error {
	call := cluster.Call{Name: callTurn, SessionID: sessionID}
	if a.draining.Load() {
		return a.handOver(ctx, call)
	}
	home, here, err := a.settle(ctx, sessionID)
	if err != nil {
		return err
	} else if here == nil {
		return a.link.Ask(ctx, home, call)
	}
	return a.runHere(ctx, here, sessionID)
}

// handOver gets a job done elsewhere, since the queue goes on giving jobs to a node that is draining.
func (a *Agent) handOver(ctx context.Context, call cluster.Call) error {
	own := a.life.Load().name
	to, err := a.Store.Home(ctx, call.SessionID)
	if errors.Is(err, store.ErrNotFound) {
		var others []store.Node
		others, err = a.Store.Nodes(ctx)
		if others = slices.DeleteFunc(others, func(node store.Node) bool { return node.Life == own }); len(others) > 0 {
			to = others[rand.IntN(len(others))]
		}
	}
	if err != nil {
		return err
	} else if to.Life == "" || to.Life == own {
		return ErrStopping
	}
	return a.link.Ask(ctx, to, call)
}

// runOffered runs a turn for a job that another node holds.
func (a *Agent) runOffered(ctx context.Context, sessionID string) error {
	if a.draining.Load() {
		return ErrStopping
	}
	_, here, err := a.settle(ctx, sessionID)
	if err != nil {
		return err
	} else if here == nil {
		return errNotHome
	}
	return a.runHere(ctx, here, sessionID)
}

// runHere runs a session's next turn, or waits for the one that is running. The turn outlives a job whose node dies.
func (a *Agent) runHere(ctx context.Context, here *life, sessionID string) error {
	select {
	case flight := <-here.flights.DoChan(sessionID, func() (any, error) {
		if !here.admit() {
			return nil, ErrStopping
		}
		defer here.turns.Done()
		return nil, a.attempt(here, sessionID)
	}):
		return flight.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}
