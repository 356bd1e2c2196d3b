package view

import (
	"slices"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/appenv"
)

// asksForOutside reports whether a card has more to show than values that need no approval.
func asksForOutside(card appenv.Card) bool {
	return len(card.Hosts) > 0 || len(card.Unapproved) > 0 || card.Problem != "" || card.Preview.UsesModel || card.Preview.Granted ||
		len(card.Preview.Ungranted) > 0
}

func hostStatus(host appenv.CardHost) status {
	if host.Approved {
		return status{"good", "Approved"}
	}
	return status{"waiting", "Needs approval"}
}

func valueStatus(value appenv.CardValue) status {
	switch {
	case value.Problem != "":
		return status{"bad", "Check this"}
	case value.Source != appenv.SourceNone:
		return status{"good", value.State()}
	case value.Awaited():
		return status{"waiting", value.State()}
	}
	return status{"", value.State()}
}

// takesTestValue is false where the preview catches or fakes what the value is for.
func takesTestValue(value appenv.CardValue) bool {
	return value.Feature == "" || value.Feature == spec.FeatureAI || value.Feature == spec.FeatureInsForge
}

func isOnCard(card appenv.Card, name string) bool {
	return slices.ContainsFunc(card.Values, func(value appenv.CardValue) bool { return value.Name == name })
}

// strayTestValues are those that no row of the card offers to remove.
func strayTestValues(card appenv.Card) []string {
	return slices.DeleteFunc(slices.Clone(card.Preview.TestValues), func(name string) bool {
		return slices.ContainsFunc(card.Values, func(value appenv.CardValue) bool { return value.Name == name && takesTestValue(value) })
	})
}
