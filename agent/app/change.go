package app

import (
	"context"
	"slices"

	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

// change is a step's proposal for the next version of the app.
type change struct {
	// Draft is a commit that holds the files. It is no version until write_generated_files makes it one.
	Draft   string         `json:"draft,omitempty"`
	Source  session.Source `json:"source"`
	Summary string         `json:"summary,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
	// FirstStage says that the rest of a large app is to be built next.
	FirstStage bool `json:"firstStage,omitempty"`
	// ByHand says that the owner asked for these very files, so autofix stays out of it.
	ByHand bool `json:"byHand,omitempty"`
	// Broken is why a change by hand cannot go to the gates. It is a version all the same, so that no typing is lost.
	Broken *spec.Failure `json:"broken,omitempty"`
	// Declined says why there is no draft.
	Declined string `json:"declined,omitempty"`
	// Needless says that the writer itself ended with nothing to change, and did not just give out.
	Needless bool `json:"needless,omitempty"`
}

// unlessSame declines a change that leaves the files as they are.
func (c change) unlessSame(ctx context.Context, t *turn.Turn) (change, error) {
	// Saving again is how a person sends on a save that was stopped.
	if c.Draft == "" || len(t.State.Versions) == 0 || c.ByHand && t.State.Outcome == "" {
		return c, nil
	}
	head, before, err := t.Versions.Head(ctx)
	if err != nil {
		return c, err
	}
	after, err := t.Versions.Files(ctx, c.Draft)
	if after.Equal(before) && slices.Equal(c.Source.Brief.Requirements, head.Source.Brief.Requirements) {
		c.Draft, c.Declined = "", "The result would be the same as the app is now."
	}
	return c, err
}

// unlessMarked declines a change that would put the mark of a withheld secret into the app.
func (c change) unlessMarked(ctx context.Context, t *turn.Turn) (change, error) {
	if c.Draft == "" {
		return c, nil
	}
	var before spec.Tree
	after, err := t.Versions.Files(ctx, c.Draft)
	if err == nil && len(t.State.Versions) > 0 {
		_, before, err = t.Versions.Head(ctx)
	}
	if why := t.Marked(before, after); why != "" {
		c.Draft, c.Declined = "", why
	}
	return c, err
}
