// Package publish asks where a version should go, sends it to a target, and keeps the history of what is live.
package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/steps"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/target"
)

// errNotReleasable guards every way of publishing.
var errNotReleasable = errors.New("only a version that passed every check can be published")

// Targets are the places to publish to, in the order in which they are offered.
type Targets []target.Target

// Named gives nil if there is no such target.
func (all Targets) Named(name string) target.Target {
	return all.find(func(about target.Description) bool { return about.Name == name })
}

// Chosen is the target that an option of a publish question stands for.
func (all Targets) Chosen(option string) target.Target {
	return all.find(func(about target.Description) bool { return strings.HasPrefix(option, about.Option.ID) })
}

func (all Targets) find(match func(target.Description) bool) target.Target {
	if i := slices.IndexFunc(all, func(to target.Target) bool { return match(to.Describe()) }); i >= 0 {
		return all[i]
	}
	return nil
}

// Publisher does a turn's publishing.
type Publisher struct {
	Turn    *turn.Turn
	Targets Targets
}

// Outcome is how a deployment ended. Failure is set if autofix may repair the cause.
type Outcome struct {
	Result  spec.DeployResult `json:"result"`
	Failure *spec.Failure     `json:"failure,omitempty"`
}

// UnmarshalJSON also reads a bare result, which is what some steps of a turn from an earlier release hold.
func (o *Outcome) UnmarshalJSON(data []byte) error {
	type fields Outcome
	if err := json.Unmarshal(data, (*fields)(o)); err != nil || o.Result.Status != "" {
		return errs.While("reading a deployment's outcome", err)
	}
	return errs.While("reading a deployment's outcome", json.Unmarshal(data, &o.Result))
}

// Deploy sends the newest version to a target, as the answer to a question or of the pipeline's own accord.
func (p Publisher) Deploy(ctx context.Context, to target.Target, option, confirmedProject string) (Outcome, error) {
	head, _ := p.Turn.State.Head()
	return p.send(ctx, to, head, target.Request{Action: session.ActionDeploy, Option: option, ConfirmedProject: confirmedProject})
}

// send gives a target the commit's files, never the sandbox's.
func (p Publisher) send(ctx context.Context, to target.Target, version session.Version, request target.Request) (Outcome, error) {
	t, about := p.Turn, to.Describe()
	if !t.State.Releasable(version.Commit) {
		return Outcome{}, errNotReleasable
	}
	files, err := t.Versions.Files(ctx, version.Commit)
	if err != nil {
		return Outcome{}, err
	}
	request.SessionID, request.AppName = t.Session.ID, version.Source.Brief.Plan.Name
	request.Version, request.Commit, request.Files = version.Number, version.Commit, files
	request.Agreed = t.State.Agreed
	if held, err := p.mindData(ctx, to, files, request); err != nil {
		return Outcome{}, err
	} else if held != nil {
		return Outcome{Result: *held}, nil
	}

	call := journal.Tool(about.Step, nil)
	input := map[string]any{"target": about.Name, "version": version.Number, "commit": version.Commit}
	if request.Earlier.ID != "" {
		input["deployment"] = request.Earlier.ID
		if about.SwitchStep != nil {
			call.Name = about.SwitchStep(request.Action)
		}
	}
	if about.Needs != "" {
		input[steps.Unconnected] = true
	}
	call.Input = input
	return journal.Run(ctx, t.Journal, call, func(step *journal.Step) (journal.Result[Outcome], error) {
		request.Key, request.Progress = step.Key(), step.Reporter(ctx)
		done, err := p.attempt(ctx, to, request)
		done.Result.Agent, done.Result.Target = cmp.Or(done.Result.Agent, about.Agent), cmp.Or(done.Result.Target, about.Name)
		return recorded(done, request), err
	})
}

func (p Publisher) attempt(ctx context.Context, to target.Target, request target.Request) (Outcome, error) {
	env, about := p.Turn.Env.Of(request.SessionID), to.Describe()
	if about.Needs == "" { // Otherwise the target says that first.
		values, missing, err := env.ForTarget(ctx, request.Files, about.Name)
		if err != nil {
			return Outcome{}, err
		}
		if request.Earlier.ID == "" { // What has been out before was approved then.
			unapproved, err := env.Approvals().Obstacle(ctx, request.Files)
			if err != nil {
				return Outcome{}, err
			}
			missing = strings.TrimSpace(unapproved + " " + missing)
		}
		// A target that keeps earlier deployments has their values too.
		if missing != "" && (about.Certain || request.Earlier.Target != about.Name) {
			return Outcome{Result: target.Blocked(missing)}, nil
		}
		if obstacle, err := p.obstacleOfOwnership(ctx, request.Files, about.Name); obstacle != "" || err != nil {
			return Outcome{Result: target.Blocked(obstacle)}, err
		}
		request.Values = values
	}
	redact, err := env.Redactor(ctx)
	if err != nil {
		return Outcome{}, err
	}
	result, failure, err := to.Publish(ctx, request)
	result.Message, result.Notes = redact(result.Message), append([]string{}, result.Notes...)
	for i, note := range result.Notes {
		result.Notes[i] = redact(note)
	}
	if result.Deployed() {
		result.Notes = append(result.Notes, p.leftToDo(ctx, request.Files, about.Name, result.DeploymentURL)...)
	}
	if failure != nil {
		failure.Summary, failure.Log = redact(failure.Summary), redact(failure.Log)
	}
	return Outcome{result, failure}, err
}

// obstacleOfOwnership keeps a version in which the first account is the owner from going anywhere that it is not already.
func (p Publisher) obstacleOfOwnership(ctx context.Context, files spec.Tree, name string) (string, error) {
	if !starter.OwnedByFirstAccount(files) {
		return "", nil
	}
	if last, published := p.Turn.State.LastTo(name); published {
		version, _ := p.Turn.State.Version(last.Version)
		if there, err := p.Turn.Versions.Files(ctx, version.Commit); err != nil || starter.OwnedByFirstAccount(there) {
			return "", err
		}
	}
	return "In this version, whoever signs up first owns the app. Restore it, which updates the starter's files, and publish the result. " +
		"If that does not help, ask for `isOwner` in `lib/session.ts` to use `@/db/plumbing/owner`.", nil
}

// recorded ends a step that published, or tried to. What the public sees enters the history even if it is broken,
// or it could not be rolled back.
func recorded(done Outcome, request target.Request) journal.Result[Outcome] {
	outcome := done.Result
	result := journal.Result[Outcome]{Value: done, Output: outcome}
	if !outcome.Deployed() {
		result.Problem = outcome.Message
	}
	if outcome.Deployed() || outcome.Public() {
		result.Facts = []session.Event{session.Deployed{Deployment: session.Deployment{
			ID: outcome.DeploymentID, Action: request.Action, Target: outcome.Target, Version: request.Version,
			URL: outcome.DeploymentURL, Project: outcome.ProjectName, Unverified: !outcome.Deployed(),
		}}}
	}
	return result
}
