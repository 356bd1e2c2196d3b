// Package probe is the probe_app tool: the checks that need no model. It uses an app as each of its roles would, on servers and
// databases of its own, and then replays what one person did as the others. It would rather miss a fault than report a false one.
package probe

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/routes"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/starter"
)

// The statuses of a Result.
const (
	Passed     = "passed"
	NeedsFixes = "needs_fixes"
)

const (
	demoPath   = "db/demo.ts"
	maxRemarks = 3
)

// App starts servers for checks, as apps.App does.
type App interface {
	Rehearse(ctx context.Context, tree spec.Tree, data apps.Data, check workbench.Check) (*spec.Failure, error)
}

// Input is the version to check.
type Input struct {
	Tree spec.Tree
	// Architecture may be nil, or older than the version.
	Architecture *spec.Architecture
	// Unfinished says that later stages will add to it.
	Unfinished bool
	Save       spec.SaveScreenshot
}

// Result is the result of probe_app.
type Result struct {
	Status   string             `json:"status"`
	Message  string             `json:"message"`
	Roles    []string           `json:"roles"`
	Routes   []string           `json:"routes"`
	Problems []string           `json:"problems"`
	Findings []spec.PageFinding `json:"findings"`
	Notes    []string           `json:"notes"`
}

// Remarks tells the owner what was left out, and where people with a disability are still hindered. It may be empty.
func (r Result) Remarks() string {
	var pages []string
	for _, finding := range r.Findings {
		pages = including(pages, finding.Route)
	}
	remarks := slices.Clone(r.Notes[:min(len(r.Notes), maxRemarks)])
	if len(pages) > 0 {
		remarks = append(remarks, "Some of "+strings.Join(pages, ", ")+" is hard to use for people with a disability.")
	}
	return strings.Join(remarks, " ")
}

// facts are what is known of an app before it runs.
type facts struct {
	hasDatabase bool
	empty       bool // its database begins with no demo rows
	unfinished  bool
	plan        *spec.Architecture
}

var noDemo = regexp.MustCompile(`demoOnly\b.*= \{\s*\}`)

// Run checks a tree on an empty database and, if it has demo rows, goes on to what only they lead to.
func Run(ctx context.Context, app App, input Input) (Result, *spec.Failure, error) {
	kinds := []apps.Data{apps.NoData}
	if demo, has := input.Tree[demoPath]; has && !noDemo.Match(demo) {
		kinds = append(kinds, apps.DemoData)
	}
	var soFar walk
	for _, data := range kinds {
		before := soFar
		notStarted, err := app.Rehearse(ctx, input.Tree, data, func(ctx context.Context, stage workbench.Stage) (_ *spec.Failure, err error) {
			soFar = before.next(input, data == apps.NoData)
			soFar.driver, soFar.sent = driver{script: stage.Browser, site: stage.Site}, stage.Sent
			soFar.log = func() string { return stage.ServerErrors(sandbox.MaxOutputBytes) }
			soFar.routes, err = routes.Read(ctx, stage.Server.Box)
			if err != nil {
				return nil, err
			}
			return nil, soFar.run(ctx)
		})
		if notStarted != nil || err != nil {
			return soFar.result(notStarted), notStarted, err
		}
		if soFar.found.hard() {
			break
		}
	}
	failure, err := soFar.found.failure(ctx, input.Save)
	return soFar.result(failure), failure, err
}

func (w *walk) result(failure *spec.Failure) Result {
	f := &w.found
	for _, pattern := range w.routes.Dynamic {
		if !slices.Contains(f.routes, pattern) && !f.has(pattern) && !f.enough() {
			f.note("The search for crashes and leaks did not reach the page %s.", pattern)
		}
	}
	result := Result{
		Status: Passed, Message: fmt.Sprintf("Used the app as: %s.", strings.Join(f.roles, ", ")),
		Roles: append([]string{}, f.roles...), Routes: append([]string{}, f.routes...), Problems: []string{},
		Findings: append([]spec.PageFinding{}, f.barriers...), Notes: append([]string{}, f.notes...),
	}
	if failure != nil && !failure.Advisory {
		result.Status, result.Message, result.Problems = NeedsFixes, failure.Summary, failure.Sentences()
	}
	return result
}

// next begins a walk from what this one has found, and leaves this one as it is, since a check may be run again.
func (w walk) next(input Input, empty bool) walk {
	next := walk{found: w.found, worked: maps.Collect(maps.All(w.worked)), sights: maps.Collect(maps.All(w.sights))}
	next.facts = facts{
		hasDatabase: slices.Contains(starter.Features(input.Tree), spec.FeatureDatabase), empty: empty,
		unfinished: input.Unfinished, plan: input.Architecture,
	}
	return next
}
