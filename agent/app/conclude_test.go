package app

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
