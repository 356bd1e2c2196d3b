package view

import (
	"slices"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/appenv"
)

// targetTitle falls back on the name of a target that this Eveable no longer has.
func targetTitle(publishing agent.Publishing, name string) string {
	for _, about := range publishing.Targets {
		if about.Name == name {
			return about.Title
		}
	}
	return name
}

var actionNames = map[string]string{
	session.ActionDeploy: "Published", session.ActionPromote: "Promoted", session.ActionRollback: "Rolled back to",
}

// nextMove is the API's action on an entry of the history, and its label. Both are empty if there is none.
func nextMove(publishing agent.Publishing, entry session.Deployment) (action, label string) {
	switch live, isLive := publishing.Live[entry.Target]; {
	case entry.Target == spec.TargetPreview:
		return "promote", "Promote"
	case !isLive:
		return "rollback", "Publish this again"
	case live.ID != entry.ID:
		return "rollback", "Roll back to this"
	}
	return "", ""
}

// hasKeys reports whether the owner has given a value, or must. If not, their section starts folded.
func hasKeys(publishing agent.Publishing, card appenv.Card) bool {
	return slices.ContainsFunc(publishing.Env, func(value appenv.EnvVariable) bool { return !value.Generated }) ||
		slices.ContainsFunc(card.Values, appenv.CardValue.Awaited) || len(card.Preview.TestValues) > 0 ||
		publishing.Vercel && len(publishing.MissingEnv) > 0
}

func (p *Project) hasContactForm() bool {
	head, _ := p.State.Head()
	return head.Source.Site != nil &&
		slices.ContainsFunc(head.Source.Site.Sections, func(section spec.Section) bool { return section.Kind == spec.SectionContact })
}
