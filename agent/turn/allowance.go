package turn

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/fair"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

const untilTomorrow = "; it starts again at midnight UTC"

// Allowance is what one account may use in a day. With no accounts there is no limit.
type Allowance struct {
	services Services
	owner    string
}

// Allowance gives an account's.
func (s Services) Allowance(owner string) Allowance { return Allowance{s, owner} }

func (a Allowance) used(ctx context.Context) (used store.DailyUsage, err error) {
	if a.owner == "" {
		return used, nil
	}
	return a.services.Store.Usage().Daily(ctx, a.owner, time.Now())
}

// CheckSpend refuses a model call.
func (a Allowance) CheckSpend(ctx context.Context) error {
	limits := a.services.Settings().Team.PerUser
	switch used, err := a.used(ctx); {
	case err != nil || a.owner == "":
		return err
	case used.Tokens >= limits.DailyTokens:
		return refusal.New(http.StatusTooManyRequests, "this account has used its %d tokens for the day%s", limits.DailyTokens, untilTomorrow)
	case used.Cost >= limits.DailyCost:
		return refusal.New(http.StatusTooManyRequests, "this account has spent its $%.2f for the day%s", limits.DailyCost, untilTomorrow)
	}
	return nil
}

// CheckBuilds refuses a build.
func (a Allowance) CheckBuilds(ctx context.Context) error {
	used, err := a.used(ctx)
	if limit := a.services.Settings().Team.PerUser.DailyBuilds; err == nil && a.owner != "" && used.Builds >= limit {
		return refusal.New(http.StatusTooManyRequests, "this account has had its %d builds for the day%s", limit, untilTomorrow)
	}
	return err
}

// AwaitSlot waits for this node's processors, and shows the place in the queue.
// Release it before any call to a model. Releasing it again does nothing.
func (t *Turn) AwaitSlot(ctx context.Context, step *journal.Step) (release func(), err error) {
	return t.await(ctx, t.Slots, step)
}

func (t *Turn) await(ctx context.Context, queue *fair.Queue, step *journal.Step) (release func(), err error) {
	waited := false
	release, err = queue.Acquire(ctx, t.Session.Owner, func(place int) {
		waited = true
		step.Progress(ctx, fmt.Sprintf("Waiting for other builds: number %d in the queue", place))
	})
	if err != nil {
		return nil, err
	}
	if waited {
		step.Progress(ctx, "The wait is over")
	}
	return sync.OnceFunc(release), nil
}

// InSlot does work while it holds a slot.
func InSlot[T any](ctx context.Context, t *Turn, step *journal.Step, work func() (T, error)) (T, error) {
	return inQueue(ctx, t, t.Slots, step, work)
}

// OnErrand is InSlot for work of a few seconds, which has a queue of its own.
func OnErrand[T any](ctx context.Context, t *Turn, step *journal.Step, work func() (T, error)) (T, error) {
	return inQueue(ctx, t, t.Errands, step, work)
}

func inQueue[T any](ctx context.Context, t *Turn, queue *fair.Queue, step *journal.Step, work func() (T, error)) (value T, err error) {
	release, err := t.await(ctx, queue, step)
	if err != nil {
		return value, err
	}
	defer release()
	return work()
}
