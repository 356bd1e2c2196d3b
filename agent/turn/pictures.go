package turn

import (
	"context"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
)

// Pictures gives, outside a turn, the uploads that the next one would have.
func Pictures(ctx context.Context, stored *store.Store, sessionID string, state *session.State) ([]spec.Upload, error) {
	t := &Turn{Journal: &journal.Journal{State: state}}
	t.Store, t.Session.ID = stored, sessionID
	return (&Uploads{turn: t}).Originals(ctx)
}
