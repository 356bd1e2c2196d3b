package appenv

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/egress"
	"github.com/eveable/eveable/starter/features/ai"
	"github.com/eveable/eveable/tools/outside"
)

// Where a published app's value comes from.
const (
	SourceNone      = "none"
	SourceOwner     = "owner"
	SourceOperator  = "operator"
	SourceGenerated = "generated"
)

// Card is what a version needs from outside, and how far its owner has given that. It holds no value.
type Card struct {
	Revision string      `json:"revision" doc:"An approval names it, so that it covers only what was shown."`
	Hosts    []CardHost  `json:"hosts"`
	Values   []CardValue `json:"values"`
	// Unapproved are the declared hosts and values that keep the version from being published.
	Unapproved []string `json:"unapproved"`
	// Problem is why the declaration cannot be read.
	Problem string      `json:"problem,omitempty"`
	Preview CardPreview `json:"preview"`
}

// CardHost is a host that the app connects to.
type CardHost struct {
	Host     string `json:"host"`
	About    string `json:"about"`
	Feature  bool   `json:"feature" doc:"It comes with a feature, and needs no approval."`
	Approved bool   `json:"approved"`
}

// CardValue is a value that the app reads.
type CardValue struct {
	Name     string       `json:"name"`
	About    string       `json:"about"`
	Feature  spec.Feature `json:"feature,omitempty" doc:"Empty for one that the app declares."`
	Required bool         `json:"required"`
	Reaches  bool         `json:"reaches" doc:"It is a URL, and the app may reach its host."`
	Approved bool         `json:"approved"`
	Source   string       `json:"source" enum:"none,owner,operator,generated"`
	// Problem is why Eveable's hosting could not use it as it is set.
	Problem string `json:"problem,omitempty"`
}

// Awaited reports whether Eveable's own hosting needs it, and lacks it.
func (v CardValue) Awaited() bool {
	return v.Required && v.Source == SourceNone && v.Feature != spec.FeatureDatabase
}

// State says in plain words whether a published app has it.
func (v CardValue) State() string {
	switch {
	case v.Source != SourceNone:
		return map[string]string{SourceOwner: "Set", SourceOperator: "From the operator", SourceGenerated: "Made by Eveable"}[v.Source]
	case v.Feature == spec.FeatureDatabase:
		return "Needed only on Vercel"
	case v.Required:
		return "Needed to publish"
	}
	return "Optional, not set"
}

// CardPreview is what the preview has been granted.
type CardPreview struct {
	Hosts []string `json:"hosts"`
	// Ungranted are the declared hosts, and the values that lead to one, which the preview cannot reach.
	Ungranted []string `json:"ungranted"`
	// Granted says that there is a grant to withdraw.
	Granted       bool      `json:"granted"`
	TestValues    []string  `json:"testValues"`
	TestRevisions Revisions `json:"testRevisions"`
	// UsesModel says that the app has the AI feature, and ModelAllowed that its preview may use Eveable's model.
	UsesModel    bool `json:"usesModel"`
	ModelAllowed bool `json:"modelAllowed"`
	OwnModel     bool `json:"ownModel" doc:"Its test values name a provider, which it uses instead."`
}

// Card describes the files.
func (a Approvals) Card(ctx context.Context, files spec.Tree) (Card, error) {
	e := a.env
	state, stateErr := e.Store.Sessions().State(ctx, e.sessionID)
	own, ownErr := e.own(ctx)
	test, testErr := e.valuesIn(ctx, testEnvBlob)
	listed, listErr := e.outboundHosts(ctx)
	stored, err := a.read(ctx)
	if err := cmp.Or(stateErr, ownErr, testErr, listErr, err); err != nil {
		return Card{}, err
	}
	needs, problem := outside.Of(files)
	card := Card{Revision: revisionOf(needs), Hosts: []CardHost{}, Values: []CardValue{}, Unapproved: []string{}}
	if problem != nil {
		card.Problem = problem.Error()
	}
	card.Preview = previewOf(needs, stored, test)
	card.addHosts(needs, listed)
	offered := operatorEnv(e.Settings(), state, own, files)
	for _, need := range needs.Values {
		value := valueOf(need, own, offered)
		// Whoever set a value has agreed to the app's having it, but not to more.
		value.Approved = need.Feature != "" || slices.Contains(stored.Values, keyOf(need)) || !need.Reaches && value.Source != SourceNone
		if !value.Approved {
			card.Unapproved = append(card.Unapproved, need.Name)
		}
		card.Values = append(card.Values, value)
	}
	return card, nil
}

func (c *Card) addHosts(needs outside.Needs, listed egress.Hosts) {
	for _, host := range needs.Hosts {
		c.Hosts = append(c.Hosts, CardHost{Host: host.Host, About: host.About, Approved: listed.Covers(host.Host)})
		if !listed.Covers(host.Host) {
			c.Unapproved = append(c.Unapproved, host.Host)
		}
	}
	for _, host := range needs.FeatureHosts {
		c.Hosts = append(c.Hosts, CardHost{Host: host.Host, About: host.About, Feature: true, Approved: true})
	}
}

func valueOf(need outside.Need, own ownEnv, offered map[string]string) CardValue {
	value := CardValue{
		Name: need.Name, About: need.About, Feature: need.Feature, Required: need.Required, Reaches: need.Reaches, Source: SourceNone,
	}
	held, isOwn := own[need.Name]
	operators, isOffered := offered[need.Name]
	switch {
	case isOwn && !held.Generated:
		value.Source = SourceOwner
	case isOffered:
		value.Source = SourceOperator
	case need.Generated:
		value.Source = SourceGenerated
	}
	if _, err := outside.HostOf(cmp.Or(held.Value, operators)); need.Reaches && (isOwn || isOffered) && err != nil {
		value.Problem = "It " + err.Error() + "."
	}
	return value
}

func previewOf(needs outside.Needs, stored granted, test ownEnv) CardPreview {
	preview := CardPreview{
		Hosts: append([]string{}, stored.PreviewHosts...), Granted: len(stored.PreviewHosts) > 0, ModelAllowed: stored.PreviewModel,
		Ungranted:  append([]string{}, slices.DeleteFunc(outside.Names(needs.Hosts), stored.PreviewHosts.Covers)...),
		TestValues: append([]string{}, slices.Sorted(maps.Keys(test))...), TestRevisions: test.revisions(),
	}
	_, preview.OwnModel = test[ai.BaseURL]
	for _, need := range needs.Values {
		preview.UsesModel = preview.UsesModel || need.Feature == spec.FeatureAI
		if need.Feature != "" || !need.Reaches {
			continue
		} else if slices.Contains(stored.PreviewValues, keyOf(need)) {
			preview.Granted = true
		} else {
			preview.Ungranted = append(preview.Ungranted, need.Name)
		}
	}
	return preview
}
