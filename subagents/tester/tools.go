package tester

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/tools/acceptance"
)

// The pages of this many failures are shown at once. The others often have the same cause.
const maxFailuresInFull = 5

// Checks is the arguments of write_checks.
type Checks struct {
	Helpers    string  `json:"helpers,omitempty" jsonschema_description:"All of helpers.mjs, as exported functions; expect is imported. Leave it out to keep it."`
	AddHelpers string  `json:"addHelpers,omitempty" jsonschema_description:"New exported functions, put after those that there are."`
	Checks     []Check `json:"checks"`
}

// Check is one requirement's test.
type Check struct {
	ID   string `json:"id"`
	Body string `json:"body,omitempty" jsonschema_description:"Leave it out to run the check again as it is."`
}

// Verdicts is the arguments of finish.
type Verdicts struct {
	Verdicts []Verdict `json:"verdicts"`
}

// Verdict is the tester's word on a requirement that does not pass.
type Verdict struct {
	ID      string `json:"id"`
	Verdict string `json:"verdict" jsonschema:"enum=app_is_wrong,enum=cannot_check" jsonschema_description:"cannot_check is only for what no browser without a network could show."`
	Reason  string `json:"reason" jsonschema:"minLength=1,maxLength=300" jsonschema_description:"One plain sentence for the owner, in their language: what you did and what happened."`
}

// The values of Verdict.Verdict.
const (
	AppIsWrong  = "app_is_wrong"
	CannotCheck = "cannot_check"
)

func (w *work) writeTool() toolloop.Tool {
	const description = "Save checks and run them, with any that use changed helpers. This clears what you did by hand. " +
		"The job ends when all pass."
	return toolloop.NewTool("write_checks", description, func(ctx context.Context, given Checks) (toolloop.Result, error) {
		before := w.Suite.Helpers()
		if strings.TrimSpace(given.Helpers+given.AddHelpers) != "" {
			if err := w.Suite.PutHelpers(cmp.Or(strings.TrimSpace(given.Helpers), before) + "\n" + given.AddHelpers); err != nil {
				return toolloop.Fail("Nothing was saved, since the helpers cannot be used: %v.", err), nil
			}
		}
		toRun, refusals := w.save(given.Checks, before)
		outcomes, err := w.Run(ctx, w.Suite, toRun)
		if err != nil {
			return toolloop.Result{}, err
		}
		w.runs++
		var passed, failed []string
		for _, requirement := range toRun {
			id, outcome := requirement.ID, outcomes[requirement.ID]
			where, _, _ := strings.Cut(outcome.Detail, "\nThe page ")
			if last, _, _ := strings.Cut(w.Outcomes[id].Detail, "\n"); last == "" || !strings.HasPrefix(where, last) {
				w.looksAtRun[id] = w.looks
			}
			w.Outcomes[id] = outcome
			switch {
			case outcome.Status == spec.Works:
				passed = append(passed, id)
			case len(failed) < maxFailuresInFull:
				failed = append(failed, id+": "+outcome.Detail)
			default:
				failed = append(failed, id+": "+where)
			}
		}
		text := strings.Join(slices.Concat([]string{"Passed: " + cmp.Or(strings.Join(passed, " "), "none")}, refusals, failed), "\n\n")
		// A further reply would cost the whole conversation again, only to say that it is done.
		done := len(refusals) == 0 && len(w.unsettled()) == 0
		return toolloop.Result{Text: text, Failed: len(refusals)+len(failed) > 0, Done: done}, nil
	})
}

// save gives the checks that must now run, and why any was not taken. helpers is what those were before this call.
func (w *work) save(checks []Check, helpers string) (toRun []spec.Requirement, refusals []string) {
	changed := map[string]bool{}
	for _, check := range checks {
		requirement, known := w.requirement(check.ID)
		var err error
		switch {
		case !known:
			err = errors.New("there is no such requirement")
		case check.Body == "" && w.Suite.Body(requirement) == "":
			err = errors.New("it has no body")
		case check.Body == "":
		case w.began[requirement.ID].Status == spec.Works:
			err = errors.New("its check passes, and stays as it is")
		default:
			err = w.Suite.Put(requirement, check.Body)
		}
		if err != nil {
			refusals = append(refusals, fmt.Sprintf("%s was not saved: %v.", check.ID, err))
			continue
		}
		changed[requirement.ID] = true
	}
	// Functions that were only added cannot change what the others do.
	rewritten := !strings.HasPrefix(w.Suite.Helpers(), helpers)
	for _, requirement := range w.Brief.Requirements {
		usesHelpers := strings.Contains(w.Suite.Body(requirement), "helpers.")
		unsettled := w.Suite.Helpers() != helpers && w.Outcomes[requirement.ID].Status != spec.Works
		if changed[requirement.ID] || usesHelpers && (rewritten || unsettled) {
			delete(w.Faults, requirement.ID)
			toRun = append(toRun, requirement)
		}
	}
	return toRun, refusals
}

func (w *work) finishTool() toolloop.Tool {
	const description = "End the job. Every requirement whose check does not pass needs a verdict."
	tool := toolloop.NewTool("finish", description, func(_ context.Context, given Verdicts) (toolloop.Result, error) {
		var problems []string
		for _, verdict := range given.Verdicts {
			if problem := w.take(verdict); problem != "" {
				problems = append(problems, verdict.ID+": "+problem)
			}
		}
		if unsettled := w.unsettled(); len(unsettled) > 0 {
			problems = append(problems, "These have neither a check that passes nor a verdict: "+strings.Join(unsettled, " "))
			return toolloop.Fail("Not yet.\n%s", strings.Join(problems, "\n")), nil
		}
		return toolloop.Result{Text: "Done.", Done: true}, nil
	})
	tool.Closing = true
	return tool
}

func (w *work) unsettled() (ids []string) {
	for _, requirement := range w.Brief.Requirements {
		if w.Outcomes[requirement.ID].Status != spec.Works && w.Faults[requirement.ID] == "" && !w.Suite.Excused(requirement) {
			ids = append(ids, requirement.ID)
		}
	}
	return ids
}

// take records a verdict, or says why it cannot stand.
func (w *work) take(verdict Verdict) (problem string) {
	requirement, known := w.requirement(verdict.ID)
	id, reason := requirement.ID, markdown.OneLine(verdict.Reason)
	switch status := w.Outcomes[id].Status; {
	case !known:
		return "there is no such requirement."
	case w.began[id].Status == spec.Works:
		return "it passed when you began, so what broke it is your change to the helpers."
	case verdict.Verdict == CannotCheck && w.began[id].Status == spec.Fails:
		return "it has been checked before, so it can be. Mend its check, or say that the app is wrong."
	case verdict.Verdict == CannotCheck:
		w.Suite.Excuse(requirement, reason)
		w.Outcomes[id] = acceptance.Outcome{Status: spec.NotChecked, Detail: reason}
	case status != spec.Fails:
		return "write a check that fails because of this fault, so that its repair can be seen."
	case w.looks == w.looksAtRun[id]:
		return "try it by hand first, to be sure that the check is not what is wrong."
	default:
		w.Faults[id] = reason
	}
	return ""
}
