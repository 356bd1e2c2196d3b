package agent

import (
	"context"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/epics"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/specialists"
	"github.com/eveable/eveable/tools/code"
)

// workPlanned is a plan, or why there is none.
type workPlanned struct {
	Plan     *spec.WorkPlan `json:"plan,omitempty"`
	Declined string         `json:"declined,omitempty"`
}

// planWork proposes a plan for the message, or revises the one that awaits approval.
func (t *turn) planWork(ctx context.Context) error {
	warning, err := t.readRepository(ctx)
	if err != nil {
		return err
	}
	repo := t.State.Repo
	base, err := t.checkout(ctx, repo.Base)
	if err != nil {
		return err
	}
	planning := specialists.Planning{Request: t.request(), Lead: repo.Team.Specialist}
	// Words that name no task of the epics may still mean something else by "story" and "task".
	var missing error
	if planning.EpicTask, missing = epics.Find(base.Files, t.Input.Words()); missing != nil && len(epics.Read(base.Files)) > 0 {
		return t.tell(ctx, "Nothing was planned: "+missing.Error()+".")
	}
	if earlier := repo.Plan; earlier != nil {
		planning.Request, planning.Earlier = earlier.Request+"\n\nThen, on seeing the plan: "+planning.Request, &earlier.Plan
	}
	return t.proposePlan(ctx, subagent("planner", t.Input.Words()), planning.Request, warning, func(step *journal.Step) (made workPlanned, err error) {
		err = t.consult(ctx, step, repo.Base, func(desk specialists.Desk, _ spec.Tree) error {
			plan, err := desk.Plan(ctx, planning)
			made.Plan = &plan
			return err
		})
		if code.NoSuccess(err) {
			return workPlanned{Declined: "There is no new plan: " + err.Error() + "."}, nil
		}
		return made, err
	})
}

// editPlan puts the user's own version in the plan's place.
func (t *turn) editPlan(ctx context.Context, edited spec.WorkPlan) error {
	repo := t.State.Repo
	if repo.Plan == nil {
		return t.tell(ctx, "There is no plan to edit.")
	}
	edited.Impact = nil
	if _, err := t.screenStep(ctx, model.JSON(edited)); err != nil {
		return err
	}
	return t.proposePlan(ctx, tool("edit_plan", map[string]any{"title": edited.Title}), repo.Plan.Request, "", func(step *journal.Step) (made workPlanned, err error) {
		err = t.atDesk(ctx, step, repo.Base, func(desk specialists.Desk, _ spec.Tree) error {
			if plan, problem := desk.Settle(edited); problem != nil {
				made.Declined = "The plan stays as it was, because the edit cannot be used: " + problem.Error() + "."
			} else {
				made.Plan = &plan
			}
			return nil
		})
		return made, err
	})
}

func (t *turn) proposePlan(ctx context.Context, call journal.Call, request, warning string, work func(*journal.Step) (workPlanned, error)) error {
	made, err := journal.Run(ctx, t.Journal, call, func(step *journal.Step) (result journal.Result[workPlanned], err error) {
		result.Value, err = work(step)
		if result.Problem = result.Value.Declined; result.Value.Plan != nil {
			result.Facts = []session.Event{session.PlanProposed{Plan: *result.Value.Plan, Request: request}}
		}
		return result, err
	})
	if err != nil {
		return err
	} else if made.Plan == nil {
		return t.tell(ctx, made.Declined)
	}
	t.askForApproval(warning)
	return nil
}

// askForApproval asks for the approval that the session waits for, if there is one.
func (t *turn) askForApproval(warning string) {
	revise := session.Option{ID: session.OptionRevise, Label: "Revise"}
	var text string
	var question session.Question
	switch repo := t.State.Repo; {
	case repo.Change != nil:
		text = describeChange(repo.Plan.Plan, *repo.Change)
		question = session.Question{Kind: session.QuestionDiff, Prompt: "Apply this change, as a commit on a new branch?", Options: []session.Option{
			{ID: session.OptionApply, Label: "Apply to a new branch", Style: "primary"}, revise, {ID: session.OptionDiscard, Label: "Discard", Style: "danger"},
		}}
		if repo.Change.Review.Verdict == spec.VerdictBlock {
			question.Prompt, question.Options = "The review blocks this change. Revise it, or discard it?", question.Options[1:]
		}
	case repo.Plan != nil:
		text = describePlan(repo.Plan.Plan)
		question = session.Question{Kind: session.QuestionPlan, Prompt: "Carry out this plan? You will see the diff before anything is applied.", Options: []session.Option{
			{ID: session.OptionApprove, Label: "Approve the plan", Style: "primary"}, revise, {ID: session.OptionStop, Label: "Stop", Style: "danger"},
		}}
	default:
		return
	}
	if pending := t.State.Pending; pending != nil && pending.Prompt == question.Prompt {
		t.askAgain()
		return
	}
	question.AllowFreeform = true
	t.ask(paragraphs(warning, text), question)
}
