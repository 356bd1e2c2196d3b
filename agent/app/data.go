package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/schemachange"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/code/sandboxed"
)

// errAsked ends a turn at the question about the preview's data.
var errAsked = errors.New("the owner has been asked about the data")

// check is the gates, for a version that the preview's data has been shown to fit.
func (r *release) check(ctx context.Context) (*spec.Failure, error) {
	if failure, err := r.tryOnData(ctx); failure != nil || err != nil {
		return failure, err
	}
	failure, err := gates.Run(ctx, r.Turn, r.Sandbox, Gates)
	// Rows may have come in since the trial.
	if err == nil && failure.Hard() && failure.Gate == spec.GateBrowser {
		if again, err := r.tryOnData(ctx); again != nil || err != nil {
			return again, err
		}
	}
	return failure, err
}

type trial struct {
	Effects schemachange.Effects `json:"effects,omitempty"`
	Failure *spec.Failure        `json:"failure,omitempty"`
}

// tryOnData tries migrations that do more than add on a clone of the preview's data, and asks if they take anything from it.
func (r *release) tryOnData(ctx context.Context) (*spec.Failure, error) {
	head, files, err := r.Versions.Head(ctx)
	if err != nil {
		return nil, err
	}
	shown, err := r.Versions.LastGood(ctx)
	if err != nil || !schemachange.Of(files).Beyond(schemachange.Of(shown)).Reshapes() {
		return nil, err
	}
	call := journal.Tool("try_on_data", map[string]any{"version": head.Number, "data": appdb.Preview})
	tried, err := journal.Run(ctx, r.Journal, call, func(*journal.Step) (result journal.Result[trial], err error) {
		result.Value.Effects, err = r.Sandbox.Previews.Foresee(ctx, r.Session.ID, files)
		if obstacle, stopped := errors.AsType[*schemachange.Obstacle](err); stopped {
			result.Problem, err = obstacle.Sentence, nil
			result.Value.Failure = &spec.Failure{
				Gate: spec.GateBrowser, Summary: "The migration failed on a copy of the preview's data.", Plain: []string{obstacle.Sentence},
				Log: "db/changes.ts:1: " + obstacle.Sentence + "\n" + sandbox.EndOf(obstacle.Detail, sandbox.MaxLogBytes),
			}
		}
		return result, err
	})
	if err != nil || tried.Effects.Within(schemachange.InPreview, r.State.Agreed) {
		return tried.Failure, err
	}
	r.Ask(markdown.Paragraphs(r.made.Notes...), turn.DataQuestion{
		Opening: fmt.Sprintf("Before version %d meets the preview's data:", head.Number), Safeguard: turn.DumpIsTaken,
		Effects: tried.Effects, At: schemachange.InPreview, Then: session.Command{Name: r.resumeAs(), Version: head.Number},
	}.Question())
	return nil, errAsked
}

// resumeAs names how a release goes on after the question.
func (r *release) resumeAs() string {
	if r.loop.Limit(spec.GateBuild) == 0 {
		return session.CommandRestore
	} else if r.goesOn {
		return session.CommandRepair
	}
	return session.CommandRecheck
}

// answerAboutData goes on with what the question held up.
func (p Pipeline) answerAboutData(ctx context.Context, question session.Question, option string) error {
	then := *question.Confirms
	head, _ := p.Turn.State.Head()
	switch {
	case option != session.OptionAgree && then.Target == "":
		return p.Turn.Say.Tell(ctx, fmt.Sprintf("Nothing was changed. The preview still shows version %d, and your next change starts from that.",
			p.Turn.State.Preview.Version))
	case option != session.OptionAgree:
		return p.Turn.Say.Tell(ctx, "Nothing was changed.")
	case then.Deployment != "":
		return p.publisher().Switch(ctx, then, question.Project)
	case then.Target != "":
		question.Confirms = nil
		return p.publish(ctx, question, p.Targets.Named(then.Target).Describe().Option.ID)
	}
	r := p.newRelease(change{Summary: head.Summary, FirstStage: then.Name == session.CommandRepair})
	if then.Name == session.CommandRestore {
		r.forgoRepairs()
	}
	return r.run(ctx)
}

// earlierDraft drafts an earlier version over the preview's data, with a migration that makes the data again what that version knew.
// If there can be none, it says why.
func earlierDraft(ctx context.Context, t *turn.Turn, app apps.App, version session.Version) (made change, err error) {
	files, err := t.Versions.Files(ctx, version.Commit)
	if err != nil {
		return made, err
	}
	current, err := t.Versions.LastGood(ctx)
	if err != nil {
		return made, err
	}
	restored := starter.Restored(files, current)
	if !starter.HasDatabase(files) || restored.Equal(files) {
		made.Draft, err = t.Versions.Draft(ctx, restored)
		return made, err
	}
	return journal.Run(ctx, t.Journal, journal.Tool("carry_data_back", map[string]any{}),
		func(step *journal.Step) (journal.Result[change], error) {
			result := journal.Result[change]{Output: map[string]string{"status": "planned"}}
			if err := t.Toolchains.Prepare(ctx, sandbox.App, step.Reporter(ctx)); err != nil {
				return result, err
			}
			return turn.InSlot(ctx, t, step, func() (journal.Result[change], error) {
				shared := schemachange.Of(files).Shared(schemachange.Of(current))
				tree, failure, err := sandboxed.Restore(ctx, app, starter.Upgrade(restored), shared)
				if failure != nil {
					result.Problem, result.Output = failure.Summary, map[string]string{"status": "blocked", "log": failure.Log}
					result.Value.Declined = "The stored data cannot be carried back to that version: " + sandbox.EndOf(failure.Log, maxFindingBytes*3)
				} else if err == nil {
					result.Value.Draft, err = t.Versions.Draft(ctx, tree)
				}
				return result, err
			})
		})
}
