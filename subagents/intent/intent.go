// Package intent classifies a message and judges whether it is safe.
package intent

import (
	"context"
	_ "embed"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

//go:embed prompt.md
var prompt string

// Input is a message in its context.
type Input struct {
	Situation    spec.Situation  `json:"situation"`
	Recent       []spec.Exchange `json:"recent,omitempty"`
	Attachments  []string        `json:"attachments,omitempty"`
	Material     []spec.Material `json:"material,omitempty"`
	Instructions string          `json:"standingInstructions,omitempty"`
	Context      string          `json:"context,omitempty"`
	Message      string          `json:"message"`
}

// Classify gives the verdict. A reply that calls the message unsafe in either way is a refusal in both.
func Classify(ctx context.Context, caller model.Caller, input Input) (spec.Intent, error) {
	input.Recent = model.Latest(caller.Facts(ctx, model.Intent), input.Recent)
	request := model.Request{Role: model.Intent, System: prompt, Messages: []model.Message{model.User(model.JSON(input))}}
	verdict, err := model.Ask[spec.Intent](ctx, caller, "intent", request, nil)
	if !verdict.Allowed || verdict.Intent == spec.IntentUnsafe {
		verdict.Allowed, verdict.Intent = false, spec.IntentUnsafe
	}
	return verdict, err
}
