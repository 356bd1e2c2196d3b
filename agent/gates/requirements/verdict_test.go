package requirements

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/tester"
	"github.com/eveable/eveable/tools/acceptance"
)

func TestWhoIsBlamedAndHowHard(t *testing.T) {
	saves := spec.Requirement{ID: "R1", Text: "It saves"}
	for name, c := range map[string]struct {
		before, outcome, fault string
		excused                bool

		status       string
		hard, repair bool
	}{
		"an unconfirmed failure is no verdict": {outcome: spec.Fails, status: spec.NotChecked},
		"a confirmed one is":                   {outcome: spec.Fails, fault: "Nothing is kept.", status: spec.Fails, repair: true},
		"what worked and now fails is a stop": {before: spec.Works, outcome: spec.Fails, status: spec.Fails, hard: true,
			repair: true},
		"what failed before is no worse":     {before: spec.Fails, outcome: spec.Fails, status: spec.Fails, repair: true},
		"what worked cannot be excused away": {before: spec.Works, excused: true, status: spec.NotChecked, hard: true},
		"what worked cannot lose its check":  {before: spec.Works, status: spec.NotChecked, hard: true},
	} {
		t.Run(name, func(t *testing.T) {
			source := session.Source{Brief: spec.Brief{Requirements: []spec.Requirement{saves}}}
			job := &tester.Job{
				Suite: acceptance.SuiteOf(nil, nil), Outcomes: map[string]acceptance.Outcome{"R1": {Status: c.outcome}},
				Faults: map[string]string{"R1": c.fault},
			}
			if c.excused {
				job.Suite.Excuse(saves, "No browser can.")
			}
			var before []spec.RequirementResult
			if c.before != "" {
				before = []spec.RequirementResult{{Requirement: saves, Status: c.before}}
			}
			results, err := resultsOf(t.Context(), source, job, before, nil)
			require.NoError(t, err)
			assert.Equal(t, c.status, results[0].Status)
			assert.Equal(t, c.outcome == "" && !c.excused, strings.HasPrefix(results[0].Reason, "No working check"), results[0].Reason)

			failure := verdictOn(results, before, job.Suite).Failure
			require.NotNil(t, failure, "it is never ready")
			assert.Equal(t, c.hard, failure.Hard())
			assert.Equal(t, c.repair, failure.Log != "", "autofix is given only what is known to be wrong")
		})
	}
}
