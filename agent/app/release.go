package app

import (
	"context"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/publish"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/subagents/autofix"
	"github.com/eveable/eveable/tools/target"
)

// MaxRepairs is how often autofix may try at one gate in one turn.
const MaxRepairs = 4

// release takes the newest version as far as it can go. Every repair is a new version, which meets every gate again.
type release struct {
	*turn.Turn
	Sandbox   gates.Sandbox
	publisher publish.Publisher
	loop      gates.Loop

	made    change
	repairs []spec.AutofixResult
	checked bool // the gates have run in this turn
	// goesOn has a large app's remaining stages built.
	goesOn bool
	// first is the number of the version that repairs began from.
	first int
}

func (p Pipeline) newRelease(made change) *release {
	r := &release{Turn: p.Turn, Sandbox: p.Sandbox, publisher: p.publisher(), made: made, goesOn: made.FirstStage}
	r.first = len(p.Turn.State.Versions)
	r.loop = gates.Loop{
		Check:  r.check,
		Repair: r.repair,
		Limit:  func(spec.Gate) int { return MaxRepairs },
	}
	return r
}

// forgoRepairs keeps autofix from files that the owner asked for as they are.
func (r *release) forgoRepairs() { r.loop.Limit = func(spec.Gate) int { return 0 } }

// passGates gives the failure that is left when repairs have run out, unless it is only advice.
func (r *release) passGates(ctx context.Context) (*spec.Failure, error) {
	head, files, err := r.Versions.Head(ctx)
	// An app from an earlier release gets today's plumbing, as a version of its own.
	if err == nil && !starter.Upgrade(files).Equal(files) {
		err = r.Versions.Save(ctx, head.Commit, head.Source, "Updated the parts that come from Eveable.")
		r.first = head.Number + 1
	}
	if err != nil {
		return nil, err
	}
	r.checked = true
	failure, err := r.loop.Run(ctx)
	if err == nil && failure.Hard() {
		failure, err = r.undoRepairs(ctx, failure)
	}
	if failure != nil && failure.Advisory {
		return nil, err
	}
	return failure, err
}

// undoRepairs goes back to the last releasable version from first on, if a repair has done worse harm than it mended.
func (r *release) undoRepairs(ctx context.Context, failure *spec.Failure) (*spec.Failure, error) {
	for _, sound := range slices.Backward(r.State.Versions[r.first-1:]) {
		if r.State.Releasable(sound.Commit) {
			back, err := earlierDraft(ctx, r.Turn, r.Sandbox.App, sound)
			if err != nil || back.Draft == "" {
				return failure, err
			}
			undone := len(r.State.Versions) - sound.Number
			r.repairs, r.loop.GaveUp = r.repairs[:max(0, len(r.repairs)-undone)], ""
			r.made.Notes = append(r.made.Notes, "A repair made things worse, and was undone.")
			if err := r.Versions.Save(ctx, back.Draft, sound.Source, wentBack(sound.Number)); err != nil {
				return nil, err
			}
			return r.loop.Check(ctx)
		}
	}
	return failure, nil
}

// nextStage builds the next part of a large app on one that stands, and reports whether there is a new version.
func (r *release) nextStage(ctx context.Context, failure *spec.Failure) (built bool, err error) {
	if head, _ := r.State.Head(); !r.goesOn || failure.Hard() || len(head.Source.Unbuilt) == 0 {
		return false, nil
	}
	made, err := codeWriter{r.Turn, r.Sandbox.App}.nextStage(ctx)
	if err == nil {
		made, err = made.unlessMarked(ctx, r.Turn)
	}
	if err != nil || made.Draft == "" {
		r.made.Notes = append(r.made.Notes, "The next stage was not built. "+made.Declined)
		return false, err
	}
	r.made.Summary, r.made.Notes = strings.TrimSpace(r.made.Summary+" "+made.Summary), append(r.made.Notes, made.Notes...)
	r.loop = gates.Loop{Check: r.loop.Check, Repair: r.loop.Repair, Limit: r.loop.Limit} // Each stage has its share of repairs.
	r.first = len(r.State.Versions) + 1
	return true, r.Versions.Save(ctx, made.Draft, made.Source, made.Summary)
}

// deploy sends the newest version to a target, and ends the turn unless a failure there has been repaired.
func (r *release) deploy(ctx context.Context, to target.Target, option, project string) (repaired bool, _ *spec.DeployResult, err error) {
	done, err := r.publisher.Deploy(ctx, to, option, project)
	if err == nil && done.Failure != nil {
		repaired, err = r.loop.Try(ctx, *done.Failure)
	}
	if err == nil && !repaired {
		err = r.conclude(ctx, nil, &done.Result)
	}
	return repaired, &done.Result, err
}

// checkAndOffer takes the newest version through the gates, and ends at the question. failed is the deployment that led here, if any.
func (r *release) checkAndOffer(ctx context.Context, failed *spec.DeployResult) error {
	failure, err := r.passGates(ctx)
	if err == nil && !failure.Hard() {
		err = r.publisher.AskWhere(ctx)
	}
	if err != nil {
		return err
	}
	return r.conclude(ctx, failure, failed)
}

type repairResult struct {
	Account spec.AutofixResult `json:"account"`
	Draft   string             `json:"draft,omitempty"`
}

// repair gives a failure to autofix, and reports whether there is a new version.
func (r *release) repair(ctx context.Context, failure spec.Failure, attempt int) (bool, error) {
	if failure.Gate == spec.GateRequirements && strings.TrimSpace(failure.Log) == "" { // Nothing is known to be wrong.
		return false, nil
	}
	head, files, err := r.Versions.Head(ctx)
	if err != nil {
		return false, err
	}
	call := journal.Subagent("autofix", failure.Summary)
	fixed, err := journal.Run(ctx, r.Journal, call, func(step *journal.Step) (journal.Result[repairResult], error) {
		return r.autofix(ctx, step, files, failure, attempt)
	})
	if err != nil || fixed.Draft == "" {
		r.loop.GaveUp = "I could not repair it. " + fixed.Account.Message
		return false, err
	}
	r.repairs = append(r.repairs, fixed.Account)
	return true, r.Versions.Save(ctx, fixed.Draft, head.Source, "Repair: "+fixed.Account.Message)
}

func (r *release) autofix(ctx context.Context, step *journal.Step, files spec.Tree, failure spec.Failure, attempt int) (
	result journal.Result[repairResult], err error,
) {
	var screenshot []byte
	if failure.ScreenshotID != "" {
		screenshot, err = r.Store.Blobs().Get(ctx, r.Session.ID, turn.ImageBlob(failure.ScreenshotID))
		if err != nil {
			return result, err
		}
	}
	head, _ := r.State.Head()
	fixer := autofix.Fixer{
		Toolchain: toolchainOf(r.Turn, r.Sandbox.App, step), Observe: turn.Observer(ctx, step),
		Requirements: slices.DeleteFunc(slices.Clone(head.Source.Brief.Requirements), head.Source.Awaits),
	}
	if r.HasModel() {
		fixer.Caller = r.Caller(ctx, step)
	}
	before := files
	files, account, err := fixer.Repair(ctx, files, failure, screenshot, attempt, r.repairs...)
	if err != nil {
		return result, err
	} else if why := r.Marked(before, files); why != "" {
		account.Status, account.Message = spec.AutofixBlocked, why
	}
	result.Value.Account, result.Output = account, account
	if account.Status != spec.AutofixPatched {
		result.Problem = account.Message
		return result, nil
	}
	result.Value.Draft, err = r.Versions.Draft(ctx, files)
	return result, err
}
