// Package requirements is the gate at which each of an app's requirements must be seen to work in a browser.
package requirements

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/subagents/tester"
	"github.com/eveable/eveable/tools/acceptance"
	"github.com/eveable/eveable/tools/browse"
)

// Gate runs every check that the app has, and calls the tester for those that are missing or fail.
var Gate = gates.Gate{
	Name: spec.GateRequirements, Step: "tester", Brief: "Check each requirement in a browser.", Check: check,
	Applies: func(s *gates.Subject) bool { return len(s.Version.Source.Brief.Requirements) > 0 },
}

func check(ctx context.Context, step *journal.Step, s *gates.Subject) (gates.Verdict, error) {
	t, source := s.Turn, s.Version.Source
	var stored spec.Tree
	if source.Checks != "" {
		var err error
		stored, err = t.Versions.Files(ctx, source.Checks)
		if err != nil {
			return gates.Verdict{}, err
		}
	}
	// What the tester has written outlasts a lost sandbox.
	job := &tester.Job{Brief: source.Brief, Files: s.Files, Suite: acceptance.SuiteOf(stored, source.Brief.Requirements)}
	job.Suite.Follow(source.Renamed)
	job.Brief.Requirements = slices.DeleteFunc(slices.Clone(source.Brief.Requirements), source.Awaits)
	notStarted, err := s.Sandbox.App.Rehearse(ctx, s.Files, apps.NoData,
		func(ctx context.Context, stage workbench.Stage) (*spec.Failure, error) {
			return nil, examine(ctx, step, t, stage, job)
		})
	if notStarted != nil || err != nil {
		return gates.Verdict{Failure: notStarted, Output: output{Agent: "tester", Status: "failed"}}, err
	}
	results, err := resultsOf(ctx, source, job, lastChecked(t.State), t.SaveScreenshot)
	if err != nil {
		return gates.Verdict{}, err
	}
	// An early stage that is restored has broken nothing of the later ones.
	before := slices.DeleteFunc(slices.Clone(lastReleasable(t.State)), func(r spec.RequirementResult) bool {
		return source.Awaits(r.Requirement)
	})
	verdict := verdictOn(results, before, job.Suite)
	verdict.Facts = []session.Event{session.RequirementsChecked{Commit: s.Version.Commit, Results: results}}
	if files := job.Suite.Tree(); !files.Equal(stored) {
		commit, err := t.Versions.Draft(ctx, files)
		if err != nil {
			return verdict, err
		}
		verdict.Facts = append(verdict.Facts, session.ChecksWritten{Version: s.Version.Number, Commit: commit})
	}
	return verdict, nil
}

func examine(ctx context.Context, step *journal.Step, t *turn.Turn, stage workbench.Stage, job *tester.Job) error {
	runner, err := acceptance.On(ctx, stage)
	if err != nil {
		return err
	}
	run := func(ctx context.Context, suite acceptance.Suite, some []spec.Requirement) (map[string]acceptance.Outcome, error) {
		stage.Browser.EndTour(ctx)
		return turn.InSlot(ctx, t, step, func() (map[string]acceptance.Outcome, error) { return runner.Run(ctx, suite, some) })
	}
	all := job.Brief.Requirements
	job.Outcomes, err = run(ctx, job.Suite,
		slices.DeleteFunc(slices.Clone(all), func(r spec.Requirement) bool { return job.Suite.Body(r) == "" }))
	if err != nil {
		return err
	}
	job.Faults = stillThere(job, t.State)
	job.Open = slices.DeleteFunc(slices.Clone(all), func(r spec.Requirement) bool {
		return job.Outcomes[r.ID].Status == spec.Works || job.Faults[r.ID] != "" || job.Suite.Excused(r) && !t.Input.AsksToRepair()
	})
	if len(job.Open) == 0 || !t.HasModel() {
		return nil
	}
	job.Roles = append([]string{starter.RoleVisitor}, slices.Sorted(maps.Keys(stage.Site.Roles))...)
	if len(job.Outcomes) > 0 {
		job.Request = t.Input.Words()
	}
	defer stage.Browser.EndTour(ctx)
	byHand := append(browse.Tools(browse.On(stage)), browse.Jobs(browse.On(stage), job.Files)...)
	return tester.Tester{Caller: t.Caller(ctx, step), Run: run, ByHand: byHand, Observe: turn.Observer(ctx, step)}.Test(ctx, job)
}

// stillThere gives the faults that the tester confirmed when the app was last checked, and whose checks fail at the same place.
func stillThere(job *tester.Job, state *session.State) map[string]string {
	faults := map[string]string{}
	for _, before := range lastChecked(state) {
		where, _, _ := strings.Cut(before.Evidence, "\n")
		now := job.Outcomes[before.ID]
		if before.Confirmed && now.Status == spec.Fails && slices.Contains(job.Brief.Requirements, before.Requirement) &&
			strings.HasPrefix(now.Detail, where+"\n") {
			faults[before.ID] = before.Reason
		}
	}
	return faults
}

func lastChecked(state *session.State) []spec.RequirementResult {
	return latest(state, func(session.Version) bool { return true })
}

// lastReleasable is the results of the newest earlier version that could have been published.
func lastReleasable(state *session.State) []spec.RequirementResult {
	return latest(state, func(version session.Version) bool {
		return version.Number < len(state.Versions) && state.Releasable(version.Commit)
	})
}

func latest(state *session.State, among func(session.Version) bool) []spec.RequirementResult {
	for _, version := range slices.Backward(state.Versions) {
		if results := state.Checked(version.Commit); len(results) > 0 && among(version) {
			return results
		}
	}
	return nil
}
