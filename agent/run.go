package agent

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/endpoint"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
)

// Why a turn failed.
const (
	CodeCancelled = "CANCELLED"
	CodeModel     = "MODEL_CALL_FAILED"
	CodeStep      = "STEP_FAILED"
)

const storageRetry = 2 * time.Second

// runNext is a job of the queue. It takes the session's oldest unfinished input, so jobs need no order of their own.
func (a *Agent) runNext(job context.Context, sessionID string) error {
	ctx, cancel := context.WithCancel(job)
	defer cancel()
	defer context.AfterFunc(a.background, cancel)()
	for {
		err := a.attemptUnlessStopping(ctx, sessionID)
		if err == nil || errors.Is(err, store.ErrSuperseded) || errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if ctx.Err() != nil {
			// DBOS keeps a job for the next start only if its own shutdown ended it.
			<-job.Done()
			return job.Err()
		}
		a.Logger.Error("a turn is waiting for the database", "session", sessionID, "error", err)
		select {
		case <-time.After(storageRetry):
		case <-ctx.Done():
		}
	}
}

// attemptUnlessStopping counts the attempt among the tasks that Stop waits for.
func (a *Agent) attemptUnlessStopping(ctx context.Context, sessionID string) error {
	done := make(chan error, 1)
	if !a.spawn(func() { done <- a.attempt(ctx, sessionID) }) {
		<-ctx.Done()
		return ctx.Err()
	}
	return <-done
}

// attempt runs a turn to its end. It returns an error only if the turn has not ended.
func (a *Agent) attempt(ctx context.Context, sessionID string) error {
	t, next, err := a.begin(ctx, sessionID)
	if err != nil || t == nil {
		return err
	}
	turnCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if t.cancelled {
		cancel(errCancelled)
	}
	go a.watchForCancel(turnCtx, cancel, sessionID, t.inputID, next)

	err = t.run(turnCtx)
	switch {
	case err == nil:
		return t.end(ctx)
	case ctx.Err() != nil, errors.Is(err, journal.ErrUnwritten):
		return err
	case errors.Is(context.Cause(turnCtx), errCancelled):
		return t.fail(ctx, CodeCancelled, errCancelled)
	case errors.Is(err, errBudget):
		t.askToSpendMore()
		return t.end(ctx)
	case errors.As(err, new(*endpoint.Error)), errors.Is(err, model.ErrInvalidReply):
		return t.fail(ctx, CodeModel, err)
	}
	return t.fail(ctx, CodeStep, err)
}

// begin claims the session, and opens the next turn unless one is already open. With nothing to do it gives no turn.
func (a *Agent) begin(ctx context.Context, sessionID string) (t *turn, nextSeq int, err error) {
	attempt, err := a.Store.Claim(ctx, sessionID)
	if err != nil {
		return nil, 0, err
	}
	found, err := a.Store.Session(ctx, sessionID)
	if err != nil || !found.Busy() {
		return nil, 0, err
	}
	settings := a.Config()
	if !found.Working {
		state, err := a.Store.State(ctx, sessionID)
		if err != nil {
			return nil, 0, err
		}
		if _, err := a.Store.Append(ctx, sessionID, store.Write{Events: opening(state, settings.Model), Attempt: attempt}); err != nil {
			return nil, 0, err
		}
	}
	log, err := a.Store.Log(ctx, sessionID)
	if err != nil {
		return nil, 0, err
	}
	now := session.Fold(log)
	return &turn{
		Journal: journal.Open(a.Store, sessionID, attempt, log),
		agent:   a, session: found, config: settings, trees: map[string]spec.Tree{},
		inputID: now.Running.ID, cancelled: now.Cancelled(now.Running.ID), hasQueue: len(now.Queue) > 0,
	}, len(log), nil
}

func opening(state *session.State, models config.Model) []session.Event {
	started := session.TurnStarted{Model: models.Name(model.Root)}
	if choice := choose(state, state.Queue[0]); choice.option == session.OptionContinue {
		started.Resumes = true
		return []session.Event{started, session.Answered{OptionID: choice.option}}
	}
	return []session.Event{started}
}

// watchForCancel follows the log, since the request may have reached another node.
func (a *Agent) watchForCancel(ctx context.Context, cancel context.CancelCauseFunc, sessionID, inputID string, from int) {
	for ctx.Err() == nil {
		err := a.Store.Follow(ctx, sessionID, from, 0, func(entries []session.Entry) error {
			from += len(entries)
			for _, entry := range entries {
				if request, ok := entry.Event.(session.CancelRequested); ok && request.InputID == inputID {
					return errCancelled
				}
			}
			return nil
		})
		if errors.Is(err, errCancelled) || errors.Is(err, store.ErrNotFound) {
			cancel(errCancelled)
		}
		select {
		case <-time.After(storageRetry):
		case <-ctx.Done():
		}
	}
}

// run is the turn's program. A panic fails the turn and not the service.
func (t *turn) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t.agent.Logger.Error("a turn panicked", "session", t.session.ID, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := t.route(ctx); err != nil {
		return err
	}
	return t.giveResult(ctx)
}

func (t *turn) end(ctx context.Context) error {
	if t.proposal != nil {
		return t.End(ctx, session.TurnEnded{}, *t.proposal, *t.question)
	} else if t.question != nil {
		return t.End(ctx, session.TurnEnded{}, *t.question)
	}
	return t.End(ctx, session.TurnEnded{Closes: t.session.Task && t.State.Pending == nil && !t.hasQueue})
}

func (t *turn) fail(ctx context.Context, code string, cause error) error {
	problem := &session.Problem{Code: code, Message: t.config.Redact(cause.Error())}
	if code != CodeCancelled {
		t.agent.Logger.Warn("a turn failed", "session", t.session.ID, "code", code, "error", problem.Message)
	}
	return t.End(ctx, session.TurnEnded{Error: problem})
}
