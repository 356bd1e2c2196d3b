package app

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/agent/turn/turntest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

func TestOnlyRepairsThatTheOwnerCouldNoticeAreTold(t *testing.T) {
	repairs := []spec.AutofixResult{{Fixes: []spec.Fix{
		{Area: spec.GateTypecheck, Explanation: "Removed a repeated import."},
		{Area: spec.GateBrowser, Explanation: "The page no longer crashes."},
		{Area: spec.GateProbe, Explanation: "Only staff see the orders."},
	}}}
	var unasked, asked account
	unasked.repairs(repairs, false)
	asked.repairs(repairs, true)
	assert.Equal(t, []string{"- Fixed: Only staff see the orders."}, unasked.lines)
	assert.Equal(t, []string{"- Fixed: The page no longer crashes.", "- Fixed: Only staff see the orders."}, asked.lines)
}

func TestPlaceholdersAreListedOnlyWhenOneIsNew(t *testing.T) {
	site := &spec.Site{Sections: []spec.Section{{Heading: "Hours", Placeholder: true}}}
	told := account{Turn: turntest.New(t), head: session.Version{Number: 2}}
	told.State.Versions = []session.Version{{Number: 1, Source: session.Source{Site: site}, Outcome: session.OutcomePreviewReady}, told.head}
	for _, list := range [][]string{nil, {"Hours"}, {"Hours", "Prices"}} {
		told.placeholders(list)
	}
	assert.Equal(t, []string{
		"- [Placeholders still to fill in](" + told.PlaceholdersPage() + "): 1", "- Placeholders to replace with your own facts: Hours; Prices.",
	}, told.lines)
}
