package orchestrator

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

// MaxRequirements bounds an app's list, since every version is checked against all of it.
const MaxRequirements = 120

//go:embed requirements.md
var requirementsPrompt string

// Wishes is what the owner wants of an app, with the list as it stands.
type Wishes struct {
	Plan    spec.Plan          `json:"plan"`
	Current []spec.Requirement `json:"current,omitempty"`
	// First is what the app began with, for one that is older than its list.
	First    string          `json:"firstRequest,omitempty"`
	Recent   []spec.Exchange `json:"recent,omitempty"`
	Request  string          `json:"request"`
	Notes    []string        `json:"revisionNotes,omitempty"`
	Material []spec.Material `json:"material,omitempty"`
}

// Amendment is the model's change to the list.
type Amendment struct {
	Remove []string `json:"remove"`
	Add    []Entry  `json:"add"`
}

// Entry is a requirement that has no ID yet.
type Entry struct {
	Text    string `json:"text" jsonschema:"minLength=1,maxLength=400"`
	Assumed bool   `json:"assumed"`
	Stored  bool   `json:"stored"`
}

// Requirements gives the list as it is after a request. An entry that stays keeps its ID, and so its check.
func Requirements(ctx context.Context, caller model.Caller, wishes Wishes) (list []spec.Requirement, err error) {
	wishes.Recent = model.Latest(caller.Facts(ctx, model.Orchestrator), wishes.Recent)
	request := model.Request{Role: model.Orchestrator, System: requirementsPrompt, Messages: []model.Message{model.User(model.JSON(wishes))}}
	_, err = model.Ask(ctx, caller, "requirements", request, func(change *Amendment) (problem error) {
		list, problem = change.applyTo(wishes.Current)
		return problem
	})
	return list, err
}

func (a Amendment) applyTo(current []spec.Requirement) ([]spec.Requirement, error) {
	list, last := slices.Clone(current), 0
	for _, requirement := range current {
		number, _ := strconv.Atoi(strings.TrimPrefix(requirement.ID, "R"))
		last = max(last, number)
	}
	for _, id := range a.Remove {
		named := func(r spec.Requirement) bool { return strings.EqualFold(r.ID, strings.TrimSpace(id)) }
		if !slices.ContainsFunc(current, named) {
			return nil, fmt.Errorf("the current list has no %q to remove", id)
		}
		list = slices.DeleteFunc(list, named)
	}
	for _, entry := range a.Add {
		added := spec.Requirement{Text: markdown.OneLine(entry.Text), Assumed: entry.Assumed, Stored: entry.Stored}
		if added.Text != "" && !slices.ContainsFunc(list, func(r spec.Requirement) bool { return r.Text == added.Text }) {
			last++
			added.ID = "R" + strconv.Itoa(last)
			list = append(list, added)
		}
	}
	switch {
	case len(list) == 0:
		return nil, errors.New("the list would be empty")
	case len(list) > MaxRequirements:
		return nil, fmt.Errorf("the list would have %d entries, and the limit is %d: join those that belong together", len(list), MaxRequirements)
	}
	return list, nil
}
