// Package screens shows a design's directions as real first screens, and records which one the owner chose.
// A screen is the starter's own templates on the design's data, so nothing here is a version or a model's code.
package screens

import (
	"context"
	"net/http"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/tools/stillpage"
)

const maxCached = 24

// Screens draws first screens when they are asked for, and keeps the latest.
type Screens struct {
	store    *store.Store
	provider sandbox.Provider
	hasModel func() bool
	drawn    *lru.Cache[string, []byte]
	// A card asks for all of its screens at once. The first request draws them, and the others wait for it.
	drawing *semaphore.Weighted
}

// New starts nothing.
func New(stored *store.Store, provider sandbox.Provider, hasModel func() bool) *Screens {
	drawn, _ := lru.New[string, []byte](maxCached) // The size is valid.
	return &Screens{stored, provider, hasModel, drawn, semaphore.NewWeighted(1)}
}

// BriefOf is the brief that awaits approval, or else that of the newest version.
func BriefOf(state *session.State) (spec.Brief, error) {
	head, _ := state.Head()
	brief := head.Source.Brief
	if state.Proposal != nil {
		brief = state.Proposal.Brief
	}
	if brief.Design == nil {
		return brief, refusal.New(http.StatusNotFound, "there is no design yet")
	}
	return brief, nil
}

// inDirection is the brief with a direction chosen. Number 0 is the one that is chosen already.
func inDirection(brief spec.Brief, number int) (spec.Brief, error) {
	looks := brief.Design.Looks()
	if number < 0 || number > len(looks) {
		return brief, refusal.New(http.StatusNotFound, "there is no direction %d: the design has %d", number, len(looks))
	}
	if number > 0 {
		brief.Design = new(*brief.Design)
		brief.Design.DesignSpec = looks[number-1]
	}
	return brief, nil
}

// Page is a direction's first screen, to be served under stillpage.Policy.
func (s *Screens) Page(ctx context.Context, sessionID string, state *session.State, number int) ([]byte, error) {
	brief, err := BriefOf(state)
	if err == nil {
		brief, err = inDirection(brief, number)
	}
	if err != nil {
		return nil, err
	}
	from := source{s.store, sessionID, state, s.hasModel()}
	keyOf := func(brief spec.Brief) string {
		return revision.Of([]any{sessionID, brief.Settled(), state.Attachments, from.built().Commit, from.hasModel})
	}
	if page, cached := s.drawn.Get(keyOf(brief)); cached {
		return page, nil
	}
	if err := s.drawing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.drawing.Release(1)
	if page, cached := s.drawn.Get(keyOf(brief)); cached {
		return page, nil
	}

	briefs := make([]spec.Brief, len(brief.Design.Looks()))
	for i := range briefs {
		briefs[i], _ = inDirection(brief, i+1) // Each of these numbers is one.
	}
	projects, err := from.projects(ctx, briefs)
	if err != nil {
		return nil, err
	}
	pages, err := stillpage.Draw(ctx, s.provider, projects...)
	if err != nil {
		return nil, refusal.New(http.StatusServiceUnavailable, "the first screen could not be drawn: %v", err)
	}
	for i, page := range pages {
		s.drawn.Add(keyOf(briefs[i]), page)
	}
	return pages[brief.Design.Chosen()-1], nil
}
