package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

// respond takes a message that asks for no new work: it goes back, or answers.
func (p Pipeline) respond(ctx context.Context, verdict spec.Intent) error {
	t := p.Turn
	now := situation(t.State)
	if verdict.TakesBack() && now.HasApp && (verdict.Intent != spec.IntentUndo || !now.AwaitingApproval) {
		return p.takeBack(ctx, verdict)
	}
	t.AskAgain()
	switch {
	case verdict.TakesBack() && now.AwaitingApproval:
		return t.Say.Tell(ctx, "Nothing is built from this design until you approve it. Say what to change in it, or choose “Stop”.")
	case verdict.TakesBack():
		return t.Say.Tell(ctx, "Nothing has been built yet, so there is nothing to take back.")
	case verdict.Intent == spec.IntentAnalyze && now.HasApp && t.HasModel():
		return codeWriter{t, p.Sandbox.App}.explain(ctx)
	}
	return talker{t, p.Targets}.chat(ctx, verdict)
}

// takeBack does what the buttons do, with their questions. Until something is public, to roll back can only mean to undo.
func (p Pipeline) takeBack(ctx context.Context, verdict spec.Intent) error {
	state := p.Turn.State
	wasPublic := slices.ContainsFunc(state.Deployments, func(entry session.Deployment) bool { return entry.Target != spec.TargetPreview })
	switch {
	case verdict.Intent == spec.IntentUnpublish:
		return p.publisher().AskToStop(ctx, session.Command{Name: session.CommandUnhost})
	case verdict.Intent == spec.IntentRollback && wasPublic:
		return p.publisher().AskToRollBack(ctx, verdict.Version)
	case verdict.Version == 0:
		return p.undo(ctx)
	}
	if _, err := VersionOf(state, verdict.Version); err != nil {
		return p.Turn.Say.Tell(ctx, fmt.Sprintf("Nothing was changed: %v.", err))
	} else if verdict.Version == len(state.Versions) {
		return p.Turn.Say.Tell(ctx, fmt.Sprintf("Version %d is the newest already.", verdict.Version))
	}
	return p.restore(ctx, verdict.Version)
}

// undone begins the summary of an undo. Stored versions are recognised by it, so its wording must stay.
func undone(to int) string { return fmt.Sprintf("Went back to version %d, undoing ", to) }

// undo restores the version from before the last change that still stands.
func (p Pipeline) undo(ctx context.Context) error {
	t := p.Turn
	standing := changesThatStand(t.State)
	for i := len(standing) - 2; i >= 0; i-- {
		before, last := standing[i], standing[i+1]
		was, err := t.Versions.Files(ctx, before.Commit)
		if err != nil {
			return err
		}
		is, err := t.Versions.Files(ctx, last.Commit)
		if err != nil {
			return err
		}
		// A version that only brings the starter up to date, or repeats the one before, is no change of the owner's.
		if !starter.Upgrade(was).Equal(starter.Upgrade(is)) || !slices.Equal(before.Source.Brief.Requirements, last.Source.Brief.Requirements) {
			name := strings.TrimRight(session.Title(cmp.Or(last.Request, last.Summary)), ".")
			return p.restoreAs(ctx, before.Number, fmt.Sprintf("%s“%s”. That is kept as version %d.", undone(before.Number), name, last.Number))
		}
	}
	return t.Say.Tell(ctx, "There is no earlier change to undo.")
}

// changesThatStand lists the version that each change ended in, oldest first, without the changes that have been undone.
// A change and its repairs count once. One that failed or was stopped short of the preview counts only while it is the newest.
func changesThatStand(state *session.State) (standing []session.Version) {
	for _, version := range state.Versions {
		shown := version.Outcome != "" && (state.Releasable(version.Commit) || state.Met(version.Commit, spec.GateReadBack))
		to := slices.IndexFunc(standing, func(earlier session.Version) bool { return strings.HasPrefix(version.Summary, undone(earlier.Number)) })
		if to >= 0 && shown {
			standing = standing[:to+1]
		} else if to < 0 && (shown || version.Number == len(state.Versions)) {
			standing = append(standing, version)
		}
	}
	return standing
}
