package tester_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/subagents/tester"
	"github.com/eveable/eveable/tools/acceptance"
	"github.com/eveable/eveable/tools/code/codetest"
)

const (
	passing = `await expect(page.getByText("there")).toBeVisible();`
	failing = `await expect(page.getByText("missing")).toBeVisible();`
	helped  = `await helpers.look(page);`
)

var (
	first, second = spec.Requirement{ID: "R1", Text: "One"}, spec.Requirement{ID: "R2", Text: "Two"}
	byHand        = modeltest.Call("browser", struct{}{})
)

func look(body string) string { return "export async function look(page) {" + body + "}\n" }

// run fails a check that looks for what is missing, itself or through the helpers.
func run(_ context.Context, suite acceptance.Suite, some []spec.Requirement) (map[string]acceptance.Outcome, error) {
	outcomes := map[string]acceptance.Outcome{}
	for _, requirement := range some {
		outcomes[requirement.ID] = acceptance.Outcome{Status: spec.Works}
		if strings.Contains(strings.ReplaceAll(suite.Body(requirement), helped, suite.Helpers()), "missing") {
			outcomes[requirement.ID] = acceptance.Outcome{Status: spec.Fails, Detail: "The check failed at: missing\nThe page / showed: nothing"}
		}
	}
	return outcomes, nil
}

// test gives the tester R2, beside an R1 whose check it has from before.
func test(t *testing.T, earlier string, replies ...model.Reply) (*tester.Job, *modeltest.Script) {
	job := &tester.Job{
		Brief: spec.Brief{Requirements: []spec.Requirement{first, second}}, Files: spec.Tree{"app/page.tsx": nil},
		Open: []spec.Requirement{second}, Suite: acceptance.SuiteOf(nil, nil), Faults: map[string]string{},
	}
	require.NoError(t, job.Suite.Put(first, earlier))
	require.NoError(t, job.Suite.PutHelpers(look(passing)))
	job.Outcomes, _ = run(t.Context(), job.Suite, []spec.Requirement{first})
	if job.Outcomes["R1"].Status != spec.Works {
		job.Open = job.Brief.Requirements
	}
	script := modeltest.NewScript(replies...)
	browser := toolloop.NewTool("browser", "", func(context.Context, struct{}) (toolloop.Result, error) { return toolloop.OK("A page."), nil })
	require.NoError(t, tester.Tester{Caller: script, Run: run, ByHand: []toolloop.Tool{browser}}.Test(t.Context(), job))
	require.Len(t, script.Requests, len(replies))
	return job, script
}

func write(id, body string) model.Reply {
	return modeltest.Call("write_checks", tester.Checks{Checks: []tester.Check{{ID: id, Body: body}}})
}

func finish(verdicts ...tester.Verdict) model.Reply {
	return modeltest.Call("finish", tester.Verdicts{Verdicts: append([]tester.Verdict{}, verdicts...)})
}

func TestTheAppIsBlamedOnlyWithAFailingCheckAndALookByHand(t *testing.T) {
	blame := finish(tester.Verdict{ID: "r2", Verdict: tester.AppIsWrong, Reason: "Nothing\nappears."})
	job, script := test(t, passing, finish(), blame, byHand, write("R2", failing), blame, byHand, blame)
	for i, want := range map[int]string{1: "nor a verdict: R2", 2: "write a check that fails", 4: "showed: nothing", 5: "by hand first"} {
		assert.Contains(t, codetest.LastResult(script, i+1), want)
	}
	assert.Equal(t, map[string]string{"R2": "Nothing appears."}, job.Faults)
}

func TestTheTesterCannotChangeTheAppOrACheckThatPasses(t *testing.T) {
	job, script := test(t, passing, codetest.Write("app/page.tsx", ""), write("R1", passing+passing), write("R2", passing))
	assert.Contains(t, codetest.LastResult(script, 2), `no tool "write_file"`)
	assert.Contains(t, codetest.LastResult(script, 3), "stays as it is")
	assert.Equal(t, "  "+passing, job.Suite.Body(first))
	assert.Equal(t, spec.Works, job.Outcomes["R2"].Status)
}

func TestOnlyARequirementThatWasNeverCheckedCanBeExcused(t *testing.T) {
	excuse := func(id string) tester.Verdict {
		return tester.Verdict{ID: id, Verdict: tester.CannotCheck, Reason: "It needs the post."}
	}
	job, script := test(t, failing, finish(excuse("R1"), excuse("R2")), write("R1", passing))
	assert.Contains(t, codetest.LastResult(script, 2), "R1: it has been checked before")
	assert.True(t, job.Suite.Excused(second))
	assert.Equal(t, []string{spec.Works, spec.NotChecked}, []string{job.Outcomes["R1"].Status, job.Outcomes["R2"].Status})
}

func TestATesterThatGivesOutLeavesNoCheckBroken(t *testing.T) {
	breaking := modeltest.Call("write_checks", tester.Checks{
		Helpers: look(failing), Checks: []tester.Check{},
	})
	blame, prose := finish(tester.Verdict{ID: "R1", Verdict: tester.AppIsWrong, Reason: "Gone."}), modeltest.Text("Hm.")
	job, script := test(t, helped, breaking, byHand, blame, prose, prose, prose)
	assert.Contains(t, codetest.LastResult(script, 4), "your change to the helpers")
	assert.Equal(t, []string{spec.Works, look(passing)}, []string{job.Outcomes["R1"].Status, job.Suite.Helpers()})
}

func TestHelpersCanBeAddedWithoutSendingTheOthersAgain(t *testing.T) {
	const added = "export const day = () => 1;"
	job, _ := test(t, helped, modeltest.Call("write_checks", tester.Checks{
		AddHelpers: added, Checks: []tester.Check{{ID: "R2", Body: passing}},
	}))
	assert.Equal(t, look(passing)+"\n"+added+"\n", job.Suite.Helpers())
}

func TestChangedHelpersAreTriedOnEveryCheckThatUsesThem(t *testing.T) {
	helpers := func(body string) model.Reply {
		return modeltest.Call("write_checks", tester.Checks{
			Helpers: look(body), Checks: []tester.Check{{ID: "R2", Body: passing}},
		})
	}
	_, script := test(t, helped, helpers(failing), finish(), helpers(passing))
	assert.Contains(t, codetest.LastResult(script, 2), "R1: The check failed")
	assert.Contains(t, codetest.LastResult(script, 3), "nor a verdict: R1")
}
