package session

import (
	"slices"
	"time"

	"github.com/eveable/eveable/internal/spec"
)

// Version is one commit of the app.
type Version struct {
	Number  int       `json:"number"` // from 1
	Commit  string    `json:"commit"`
	Summary string    `json:"summary"`
	Label   string    `json:"label,omitempty"`
	At      time.Time `json:"at,omitzero"`
	Source  Source    `json:"source"`
	// The fold adds the words that asked for it, if any did, and how far the user was told that it got.
	Request string  `json:"-"`
	Outcome Outcome `json:"-"`
	// InputID is that of the turn that made it.
	InputID string `json:"-"`
}

// Source is what a version was made from, and so what an edit starts from.
type Source struct {
	Brief spec.Brief `json:"brief"`
	// Site and Assets are set while the app is generated from a spec, Architecture once it is code.
	Site         *spec.Site         `json:"site,omitempty"`
	Assets       string             `json:"assets,omitempty"` // the blob with the site's images
	Architecture *spec.Architecture `json:"architecture,omitempty"`
	// Generated is the commit that holds a site's files as its spec gave them, before any repair.
	Generated string `json:"generated,omitempty"`
	// Checks is the commit that holds the app's tests/. It is apart from the app's own, so no writer can reach it.
	Checks string `json:"checks,omitempty"`
	// Renamed are words that were changed on the page, which the checks may still look for.
	Renamed []spec.Rename `json:"renamed,omitempty"`
	// Unbuilt are the stages of a large app that are still to come.
	Unbuilt []spec.Stage `json:"unbuilt,omitempty"`
}

// Awaits reports whether a requirement belongs to a stage that is still to come.
func (s Source) Awaits(requirement spec.Requirement) bool {
	return slices.ContainsFunc(s.Unbuilt, func(stage spec.Stage) bool { return slices.Contains(stage.Requirements, requirement.ID) })
}

// UnbuiltOf is the stages that are still to come once the list has become this one.
func (s Source) UnbuiltOf(list []spec.Requirement) (stages []spec.Stage) {
	for _, stage := range s.Unbuilt {
		stage.Requirements = slices.DeleteFunc(slices.Clone(stage.Requirements), func(id string) bool {
			return !slices.ContainsFunc(list, func(r spec.Requirement) bool { return r.ID == id && slices.Contains(s.Brief.Requirements, r) })
		})
		if len(stage.Requirements) > 0 {
			stages = append(stages, stage)
		}
	}
	return stages
}

// How a deployment came to be live.
const (
	ActionDeploy   = "deploy"
	ActionPromote  = "promote"
	ActionRollback = "rollback"
)

// Deployment is one entry of the publishing history. A rollback repeats the ID of the entry that it went back to.
type Deployment struct {
	ID      string    `json:"id"`
	Action  string    `json:"action"`
	Target  string    `json:"target"` // a spec.Target
	Version int       `json:"version"`
	URL     string    `json:"url"`
	Project string    `json:"project,omitempty"`
	At      time.Time `json:"at,omitzero"`
	// Unverified says that it replaced the one before, and then its address did not answer as it should.
	Unverified bool `json:"unverified,omitempty"`
}

// Outcome is how far a version got.
type Outcome string

// The outcomes.
const (
	OutcomeDeployed     Outcome = "deployed"      // every gate passed and the URL was verified
	OutcomePreviewReady Outcome = "preview_ready" // every gate passed; not deployed
	OutcomePartial      Outcome = "partial"       // shown, but not all was seen to work; it may have been published all the same
	OutcomeFailed       Outcome = "failed"        // a gate failed, or the change could not be made
)
