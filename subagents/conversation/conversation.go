// Package conversation writes what the user reads: chat, refusals and summaries, in the user's language.
package conversation

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	"github.com/eveable/eveable/internal/manual"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

//go:embed chat.md
var chatPrompt string

// ChatInput is a message that asks for no work.
type ChatInput struct {
	Facts    []string         `json:"facts"`
	Manual   []manual.Passage `json:"manual,omitempty"`
	Material []spec.Material  `json:"material,omitempty"`
	Recent   []spec.Exchange  `json:"recent,omitempty"`
	Context  string           `json:"context,omitempty"`
	Message  string           `json:"message"`
}

// Chat answers in prose, which goes to stream as it arrives.
func Chat(ctx context.Context, caller model.Caller, input ChatInput, stream model.Stream) (string, error) {
	input.Recent = model.Latest(caller.Facts(ctx, model.Conversation), input.Recent)
	request := model.Request{
		Role: model.Conversation, System: chatPrompt, Messages: []model.Message{model.User(model.JSON(input))}, Stream: stream,
	}
	return model.Until(ctx, caller, request, func(text string) (string, error) {
		text = strings.TrimSpace(text)
		if text == "" {
			return "", errors.New("it was empty")
		}
		return text, nil
	})
}

// Result restates a turn in the form that the client asked for.
func Result(ctx context.Context, caller model.Caller, input ChatInput, schema map[string]any) (json.RawMessage, error) {
	input.Recent = model.Latest(caller.Facts(ctx, model.Conversation), input.Recent)
	return model.AskJSON(ctx, caller, model.Format{Name: "result", Schema: schema}, model.Request{
		Role:     model.Conversation,
		System:   "Restate the outcome of the last exchange for a program. Use only the facts and the conversation that you are given.",
		Messages: []model.Message{model.User(model.JSON(input))},
	})
}
