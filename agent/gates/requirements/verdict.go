package requirements

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/tester"
	"github.com/eveable/eveable/tools/acceptance"
)

// Autofix gets the whole evidence of this many failures at a time.
const maxFailuresInFull = 4

var labels = map[string]string{spec.Fails: "Fails", spec.NotChecked: "Not checked"}

// output is the step's public result.
type output struct {
	Agent        string                   `json:"agent"`
	Status       string                   `json:"status"`
	Message      string                   `json:"message"`
	Requirements []spec.RequirementResult `json:"requirements"`
}

// resultsOf blames the app for a failure that the tester has not confirmed only if that check has given a verdict before.
func resultsOf(
	ctx context.Context, source session.Source, job *tester.Job, before []spec.RequirementResult, save spec.SaveScreenshot,
) (results []spec.RequirementResult, err error) {
	for _, requirement := range source.Brief.Requirements {
		outcome, fault := job.Outcomes[requirement.ID], job.Faults[requirement.ID]
		result := spec.RequirementResult{Requirement: requirement, Status: spec.NotChecked, Reason: "No working check was written for it."}
		switch {
		case source.Awaits(requirement):
			result.Reason = "It is not built yet."
		case outcome.Status == spec.Works:
			result.Status, result.Reason = spec.Works, ""
		case job.Suite.Excused(requirement):
			result.Reason = outcome.Detail
		case fault != "":
			result.Status, result.Reason, result.Evidence, result.Confirmed = spec.Fails, fault, outcome.Detail, true
		case outcome.Status == spec.Fails && statusIn(before, requirement) != spec.NotChecked:
			result.Status, result.Reason, result.Evidence = spec.Fails, "Its check fails in the browser.", outcome.Detail
		case outcome.Status == spec.Fails:
			result.Reason, result.Evidence = "Its check failed, but it is not known whether the app or the check is at fault.", outcome.Detail
		}
		if result.Status != spec.NotChecked && http.DetectContentType(outcome.Screenshot) == "image/jpeg" {
			result.ScreenshotID, err = save(ctx, outcome.Screenshot)
			if err != nil {
				return nil, fmt.Errorf("saving a screenshot: %w", err)
			}
		}
		results = append(results, result)
	}
	return results, nil
}

// verdictOn is a hard failure if something that worked before is no longer seen to. A failure with no log has nothing to repair.
func verdictOn(results, before []spec.RequirementResult, suite acceptance.Suite) gates.Verdict {
	summary := fmt.Sprintf("%d of %d requirements work.", spec.Working(results), len(results))
	if spec.Working(results) == len(results) {
		return gates.Verdict{Output: output{"tester", "passed", summary, results}}
	}
	failure := &spec.Failure{Gate: spec.GateRequirements, Summary: summary, Soft: true}
	var log []string
	for _, result := range results {
		if result.Status == spec.Works {
			continue
		}
		label := labels[result.Status]
		if statusIn(before, result.Requirement) == spec.Works {
			label, failure.Soft = "Worked before, and now "+strings.ToLower(label), false
		}
		told := label + ": " + sentence(result.Text) + " " + result.Reason
		failure.Plain = append(failure.Plain, told)
		if result.Status == spec.NotChecked {
			continue
		}
		if len(log) == 0 {
			failure.ScreenshotID = result.ScreenshotID
		}
		if len(log) < maxFailuresInFull {
			told += "\nIts check:\n" + suite.Body(result.Requirement) + "\n" + result.Evidence
		}
		log = append(log, told)
	}
	failure.Log = strings.Join(log, "\n\n")
	return gates.Verdict{Failure: failure, Output: output{"tester", "failed", summary, results}}
}

func statusIn(results []spec.RequirementResult, requirement spec.Requirement) string {
	if i := slices.IndexFunc(results, func(result spec.RequirementResult) bool { return result.Requirement == requirement }); i >= 0 {
		return results[i].Status
	}
	return spec.NotChecked
}

func sentence(text string) string { return strings.TrimRight(text, ".") + "." }
