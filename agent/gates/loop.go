package gates

import (
	"context"
	"fmt"
	"slices"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/autofix"
)

// Loop checks, repairs and checks again, for apps and repositories alike. One serves a whole turn.
type Loop struct {
	// Check gives the first failure of what there is now.
	Check func(context.Context) (*spec.Failure, error)
	// Repair reports whether it changed anything. Attempts are counted from 1, for each gate.
	Repair func(ctx context.Context, failure spec.Failure, attempt int) (changed bool, err error)
	// Limit is how many repairs a gate gets.
	Limit func(spec.Gate) int

	// GaveUp says why the last failure got no repair, if it might have had one.
	GaveUp string

	attempts map[spec.Gate]int
	seen     []string // signatures of the failures that were given to Repair
}

// Run gives the failure that is left when repairs have run out, if any.
func (l *Loop) Run(ctx context.Context) (*spec.Failure, error) {
	for {
		failure, err := l.Check(ctx)
		if failure == nil || err != nil {
			return nil, err
		}
		if changed, err := l.Try(ctx, *failure); err != nil {
			return nil, err
		} else if !changed {
			return failure, nil
		}
	}
}

// Try repairs one failure, unless it has come back or its gate has had its share. Run must follow a change.
func (l *Loop) Try(ctx context.Context, failure spec.Failure) (changed bool, err error) {
	limit, signature := l.Limit(failure.Gate), autofix.Signature(failure)
	if failure.Advisory {
		limit = min(limit, 1)
	}
	l.GaveUp = ""
	switch {
	case limit == 0:
	case slices.Contains(l.seen, signature):
		l.GaveUp = "Repairs stopped because the same failure came back."
	case l.attempts[failure.Gate] >= limit:
		l.GaveUp = fmt.Sprintf("Repairs stopped after %d attempts.", limit)
	default:
		if l.attempts == nil {
			l.attempts = map[spec.Gate]int{}
		}
		l.attempts[failure.Gate]++
		l.seen = append(l.seen, signature)
		return l.Repair(ctx, failure, l.attempts[failure.Gate])
	}
	return false, nil
}
