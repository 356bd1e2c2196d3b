package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/orchestrator"
)

// listRequirements gives the brief's list as it is after a request, which is empty for a design's first proposal.
func listRequirements(ctx context.Context, t *turn.Turn, brief spec.Brief, request string) ([]spec.Requirement, error) {
	wishes := orchestrator.Wishes{Plan: brief.Plan, Current: brief.Requirements, Request: request, Material: brief.Material}
	switch {
	case request == "":
		wishes.Request, wishes.Notes = brief.Request, brief.Notes
	case len(brief.Requirements) == 0:
		wishes.First, wishes.Notes, wishes.Recent = brief.Request, slices.Concat(brief.Notes, brief.Edits), t.Recent()
	default:
		wishes.Recent = t.Recent()
		wishes.Recent = wishes.Recent[max(0, len(wishes.Recent)-2):]
	}
	call := journal.Subagent("requirements", wishes.Request)
	return journal.Run(ctx, t.Journal, call, func(step *journal.Step) (journal.Result[[]spec.Requirement], error) {
		list, err := orchestrator.Requirements(ctx, t.Caller(ctx, step), wishes)
		return journal.Result[[]spec.Requirement]{Value: list, Output: map[string]any{"agent": "requirements", "requirements": list}}, err
	})
}

// describeRequirements is the part of the design card that lists them.
func describeRequirements(ctx context.Context, t *turn.Turn, list []spec.Requirement) (string, error) {
	if len(list) == 0 {
		return "", nil
	}
	heading := "Each of these will be checked in a browser."
	if slices.ContainsFunc(list, func(r spec.Requirement) bool { return r.Assumed }) {
		heading += " Those marked † are assumed: you did not ask for them."
	}
	heading, err := t.Say.Translate(ctx, heading)
	var text strings.Builder
	text.WriteString("\n\n**" + heading + "**\n")
	for _, requirement := range list {
		text.WriteString("\n- " + requirement.Text)
		if requirement.Assumed {
			text.WriteString(" †")
		}
	}
	return text.String(), err
}

// dropped tells the owner of each requirement that an edit took off the list, since it is checked no more.
func dropped(before, after []spec.Requirement) (notes []string) {
	for _, requirement := range before {
		if !slices.Contains(after, requirement) {
			notes = append(notes, fmt.Sprintf("“%s” was taken off the list, or replaced.", requirement.Text))
		}
	}
	return notes
}
