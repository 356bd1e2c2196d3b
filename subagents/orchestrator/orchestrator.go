// Package orchestrator turns a safe request into a plan.
package orchestrator

import (
	"context"
	_ "embed"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

//go:embed prompt.md
var prompt string

// Input is a request in its context.
type Input struct {
	Recent   []spec.Exchange `json:"recent,omitempty"`
	Existing *spec.Plan      `json:"existing,omitempty"`
	Request  string          `json:"request"`
	Notes    []string        `json:"revisionNotes,omitempty"`
	Material []spec.Material `json:"material,omitempty"`
	Brand    *spec.Brand     `json:"brand,omitempty"`
	Images   []model.Image   `json:"-"`
}

// Plan reads the request.
func Plan(ctx context.Context, caller model.Caller, input Input) (spec.Plan, error) {
	input.Recent = model.Latest(caller.Facts(ctx, model.Orchestrator), input.Recent)
	request := model.Request{
		Role: model.Orchestrator, System: prompt, Messages: []model.Message{model.User(model.JSON(input), input.Images...)},
	}
	return model.Ask[spec.Plan](ctx, caller, "plan", request, nil)
}
