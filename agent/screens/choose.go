package screens

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
)

// Choose makes a direction the one that approval builds. The question stays open.
func (s *Screens) Choose(ctx context.Context, sessionID string, number int) error {
	for {
		state, err := s.store.Sessions().State(ctx, sessionID)
		if err != nil {
			return err
		}
		events, err := choice(ctx, state, number)
		if err != nil || events == nil {
			return err
		}
		// Only at this place in the log, so that no approval can come in between.
		_, err = s.store.Sessions().Append(ctx, sessionID, store.Write{Events: events, At: state.Next})
		if !errors.Is(err, store.ErrMoved) {
			return err
		}
	}
}

func choice(ctx context.Context, state *session.State, number int) ([]session.Event, error) {
	if state.Proposal == nil || state.Busy() {
		return nil, refusal.New(http.StatusConflict, "no design is waiting for approval")
	}
	before := state.Proposal.Brief.Design
	if err := revision.Check(ctx, before.Looks()); err != nil {
		return nil, err
	}
	brief, err := inDirection(state.Proposal.Brief, number)
	if err != nil || brief.Design.DesignSpec == before.DesignSpec {
		return nil, err
	}
	asked, _ := state.OpenQuestion()
	text := strings.Replace(asked.Text, app.DescribeLook(before.DesignSpec), app.DescribeLook(brief.Design.DesignSpec), 1)
	return []session.Event{session.DesignCorrected{Brief: brief, Text: text}}, nil
}
