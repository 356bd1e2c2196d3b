package agent

import (
	"context"
	"errors"
	"net/http"

	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/subagents/offline"
)

// maxDetailsBytes has room for a menu of some thousand items.
const maxDetailsBytes = 1 << 20

// Correct replaces the details of the design that awaits approval, and gives them as they now stand. The question stays open.
func (p Project) Correct(ctx context.Context, details spec.Details) (spec.Details, error) {
	text := model.JSON(details)
	if len(text) > maxDetailsBytes {
		return details, refusal.New(http.StatusRequestEntityTooLarge, "the details are larger than %d MiB", maxDetailsBytes>>20)
	} else if hide, err := p.Redactor(ctx); err != nil {
		return details, err
	} else if hide(text) != text {
		return details, refusal.New(http.StatusBadRequest, "the details hold something that looks like a secret; take it out")
	}
	for {
		state, err := p.agent.Store.Sessions().State(ctx, p.id)
		if err != nil {
			return details, err
		}
		event, err := app.Correction(ctx, state, details)
		if err != nil {
			return details, err
		}
		// Only at this place in the log, so that no approval can come in between.
		_, err = p.agent.Store.Sessions().Append(ctx, p.id, store.Write{Events: []session.Event{event}, At: state.Next})
		if !errors.Is(err, store.ErrMoved) {
			return offline.Details(event.Brief), err
		}
	}
}
