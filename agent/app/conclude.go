package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/publish"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/conversation"
	"github.com/eveable/eveable/tools/selfhost"
	"github.com/eveable/eveable/tools/target"
)

const (
	maxListed       = 12
	maxPageNotes    = 3
	maxFindingBytes = 200
)

// conclude ends a release with the reply. The outcome is read from the log's verdicts, and no model words it.
func (r *release) conclude(ctx context.Context, failure *spec.Failure, deployed *spec.DeployResult) error {
	head, _ := r.State.Head()
	outcome := session.OutcomeFailed
	if r.State.Releasable(head.Commit) {
		outcome = session.OutcomePreviewReady
		switch {
		case deployed != nil && !deployed.Deployed() && deployed.Public():
			outcome = session.OutcomeFailed
		case len(r.State.Shortfalls(head.Commit)) > 0:
			outcome = session.OutcomePartial
		case deployed != nil && deployed.Deployed():
			outcome = session.OutcomeDeployed
		}
	}
	if err := r.Note(ctx, session.Concluded{Outcome: outcome}); err != nil {
		return err
	}
	if deployed != nil && deployed.ConfirmProject != "" {
		production := r.publisher.Targets.Named(spec.TargetProduction).Describe().Option
		publishing := &session.Command{Name: session.CommandPublish, Version: head.Number}
		r.publisher.Confirm(session.Question{Prompt: "Publish this app to production?", Confirms: publishing}, deployed.ConfirmProject,
			production)
	}

	told := &account{Turn: r.Turn, head: head, targets: r.publisher.Targets, byHand: r.made.ByHand}
	told.failure(failure, r.loop.GaveUp)
	told.publishing(ctx, deployed)
	told.addresses()
	told.notes(r.made.Notes)
	told.notes(r.State.Standing(head).Unchecked)
	if !failure.Hard() && r.checked && !r.made.ByHand {
		told.repairs(r.repairs, r.made.Summary == "")
		told.checks()
	}
	if failure != nil && r.Spent.Tokens() > 0 {
		told.add("This turn used %s.", r.Spent.Describe())
	}
	if outcome == session.OutcomePreviewReady && r.Question == nil && r.isFirstSuccess() {
		told.add("Look it over, and say “publish” when you want it online.")
	}
	answer := turn.Reply{Task: conversation.Translate, Outcome: outcome, Lines: told.lines, AsWritten: r.made.ByHand}
	if r.made.Summary != "" && !r.made.ByHand {
		answer.Task, answer.Subject = conversation.Summarise, "What was done: "+r.made.Summary+"\nWhat the project is for: "+
			head.Source.Brief.Plan.Objective
		if !r.HasModel() {
			answer.Plain = r.made.Summary
		}
	}
	return r.Say.Report(ctx, answer)
}

// isFirstSuccess reports whether the newest version is the first that could be published, and has just become so.
func (r *release) isFirstSuccess() bool {
	return r.checked && len(r.State.Deployments) == 0 &&
		slices.IndexFunc(r.State.Versions, func(v session.Version) bool { return v.Outcome == session.OutcomePreviewReady }) ==
			len(r.State.Versions)-1
}

// account is the lines of a reply that are the service's own.
type account struct {
	*turn.Turn
	head    session.Version
	targets publish.Targets
	byHand  bool
	lines   []string
}

func (a *account) add(format string, args ...any) {
	a.lines = append(a.lines, "- "+markdown.OneLine(fmt.Sprintf(format, args...)))
}

func (a *account) notes(notes []string) {
	for _, note := range notes {
		a.add("%s", note)
	}
}

// ownership says how to claim an app with accounts, the first time that it goes to a target.
func (a *account) ownership(ctx context.Context, place string) {
	others := func(entry session.Deployment) bool { return entry.Target != place }
	files, _ := a.Versions.Files(ctx, a.head.Commit) // They have just been deployed, so they are at hand.
	if len(slices.DeleteFunc(slices.Clone(a.State.Deployments), others)) == 1 && selfhost.HasAccounts(files) {
		a.add("Signing up makes nobody the owner. Get your one-time link in the %s, or with `eveable owner-link %s --to %s`.",
			a.Linked("Publishing tab"), a.Session.ID, place)
	}
}

func (a *account) failure(failure *spec.Failure, gaveUp string) {
	if results := a.State.Checked(a.head.Commit); len(results) > 0 {
		a.add("**%d of %d requirements work.**", spec.Working(results), len(results))
	}
	if !failure.Hard() {
		if shortfalls := a.State.Shortfalls(a.head.Commit); len(shortfalls) > 0 {
			a.notes(shortfalls)
			a.add("%s Say “keep repairing”, or tell me what to change.", gaveUp)
		}
		return
	}
	if len(failure.Plain) > 0 {
		a.notes(failure.Plain[:min(len(failure.Plain), maxListed)])
		a.add("This version cannot be published. %s", gaveUp)
	} else {
		a.add("%s %s", failure.Summary, gaveUp)
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(failure.Log), "\n"); a.byHand && failure.Gate == spec.GateTypecheck && first != "" {
		a.add("The first fault: `%s`", strings.ReplaceAll(markdown.Clip(first, maxFindingBytes), "`", "'"))
	}
	if failure.Gate == spec.GateSecurity && a.State.Review != nil {
		blocking := a.State.Review.Blocking()
		for _, finding := range blocking[:min(len(blocking), maxListed)] {
			a.add("`%s:%d`: %s", finding.File, finding.Line, finding.Issue)
		}
		a.add("If you know a finding to be harmless, accept it in the %s, and run the checks again.", a.Linked("Security tab"))
	}
	if a.byHand {
		a.add("Your change is kept as version %d. Correct it, say “undo”, or choose “Try again” to have it repaired.", a.head.Number)
	} else if len(changesThatStand(a.State)) > 1 {
		a.add("Tell me what to try next, or say “undo”.")
	} else {
		a.add("Tell me what to try next.")
	}
}

// publishing says nothing of a place that was never connected. The step's result tells programs what it lacks.
func (a *account) publishing(ctx context.Context, result *spec.DeployResult) {
	if result == nil {
		return
	}
	about := target.Description{Title: result.Target}
	if to := a.targets.Named(result.Target); to != nil {
		about = to.Describe()
	}
	switch {
	case result.Deployed():
		a.add("%s", publish.WhereItIs(about, result.DeploymentURL))
		a.notes(result.Notes)
		a.ownership(ctx, result.Target)
	case result.Public():
		a.add("Publishing did not end well: %s", result.Message)
		a.add("Visitors get this version all the same. If it is broken, say “roll back”.")
	case about.Needs == "":
		a.add("Not published: %s", result.Message)
	}
}

func (a *account) addresses() {
	for _, live := range a.State.Behind() {
		a.add("Version %d is live at %s and version %d is not yet.", live.Version, live.URL, a.head.Number)
	}
	switch shown := a.State.Preview.Version; shown {
	case a.head.Number:
		a.add("Preview: %s", a.Links.Preview(a.Session))
	case 0:
	default:
		a.add("The preview and the download still show version %d: %s", shown, a.Links.Preview(a.Session))
	}
	a.add("Source as a zip: %s", a.Links.Export(a.Session))
}

// repairs tells of those that change what the app does or who may do it. How code was made to build is no news to its owner,
// and neither is a page that was mended before they saw it.
func (a *account) repairs(repairs []spec.AutofixResult, askedFor bool) {
	inTheCode := []spec.Gate{spec.GateInstall, spec.GateTypecheck, spec.GateBuild, spec.GateReadBack, spec.GateDeploy}
	for _, repair := range repairs {
		for _, fix := range repair.Fixes {
			if !slices.Contains(inTheCode, fix.Area) && (askedFor || fix.Area != spec.GateBrowser) {
				a.add("Fixed: %s", fix.Explanation)
			}
		}
	}
}

// placeholders are listed when one is new. After that a count will do, until the question before publishing.
func (a *account) placeholders(list []string) {
	var told []string
	for _, earlier := range a.State.Versions[:a.head.Number-1] {
		if earlier.Source.Site != nil && earlier.Outcome != "" && earlier.Outcome != session.OutcomeFailed {
			told = earlier.Source.Site.Placeholders()
		}
	}
	if slices.ContainsFunc(list, func(entry string) bool { return !slices.Contains(told, entry) }) {
		a.add("Placeholders to replace with your own facts: %s.", strings.Join(list, "; "))
	} else if len(list) > 0 {
		a.add("[Placeholders still to fill in](%s): %d", a.PlaceholdersPage(), len(list))
	}
}

func (a *account) checks() {
	if site := a.head.Source.Site; site != nil {
		a.placeholders(site.Placeholders())
		a.notes(a.State.Preview.Notes[:min(len(a.State.Preview.Notes), maxPageNotes)])
	} else if len(a.head.Source.Brief.Requirements) == 0 {
		a.add("This app has no list of requirements yet, so none was checked. It gets one with its next edit.")
	}
	for _, result := range a.State.Checked(a.head.Commit) {
		if result.Status == spec.Works {
			a.add("Works: %s", result.Text)
		}
	}
	if len(a.State.Preview.Findings) > 0 {
		a.add("The %s lists small things that could be better.", a.Linked("Screenshots tab"))
	}
}
