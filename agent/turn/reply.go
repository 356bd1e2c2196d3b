package turn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/subagents/conversation"
)

// Response is the result of a step that speaks to the user.
type Response struct {
	Response string `json:"response"`
}

// Said ends such a step.
func (v Voice) Said(text string) journal.Result[Response] {
	if notice := v.notice(); notice != "" {
		text = markdown.Paragraphs(text, notice)
	}
	return journal.Result[Response]{Value: Response{text}, Facts: []session.Event{session.Said{Text: text}}}
}

// Reply is a message to the user: a headline and lines of ours, around a few sentences of the model's.
type Reply struct {
	Task    string // one of conversation's
	Subject string
	Outcome session.Outcome
	// Plain stands in for the model's sentences when there are none.
	Plain string
	Lines []string
	// AsWritten calls no model, not even to translate.
	AsWritten bool
}

// Voice speaks to the user, in their language. It is outside the turn's budget.
type Voice struct{ turn *Turn }

// Report says a reply.
func (v Voice) Report(ctx context.Context, reply Reply) error {
	call := journal.Subagent("conversation", reply.Task)
	_, err := journal.Run(ctx, v.turn.Journal, call, func(step *journal.Step) (journal.Result[Response], error) {
		written, err := v.word(ctx, step, reply)
		first := headline(reply.Outcome, v.turn.State.Language)
		return v.Said(markdown.Paragraphs(first, written.Response, strings.Join(written.Lines, "\n"))), err
	})
	return err
}

// word does not let a model that fails hide what is already settled.
func (v Voice) word(ctx context.Context, step *journal.Step, reply Reply) (conversation.Report, error) {
	t, ours := v.turn, conversation.Report{Response: reply.Plain, Lines: reply.Lines}
	if !t.HasModel() || reply.AsWritten || (reply.Task == conversation.Translate && conversation.IsEnglish(t.State.Language)) {
		return ours, nil
	}
	input := conversation.ReportInput{Task: reply.Task, Language: t.State.Language, Subject: reply.Subject, Lines: reply.Lines}
	written, err := conversation.Write(ctx, step.Caller(endpointOf(ctx, t, step)), input)
	if errors.As(err, new(*model.Error)) {
		ours.Lines = append(slices.Clone(reply.Lines), fmt.Sprintf("\nThis reply is the service's own, because %v.", err))
		return ours, nil
	} else if errors.Is(err, model.ErrInvalidReply) {
		return ours, nil
	}
	if reply.Task == conversation.Translate {
		written.Response = ""
	}
	return written, err
}

// Tell says fixed sentences.
func (v Voice) Tell(ctx context.Context, sentences ...string) error {
	return v.Report(ctx, Reply{Task: conversation.Translate, Lines: sentences})
}

// Refuse turns an unsafe request down.
func (v Voice) Refuse(ctx context.Context, reason string) error {
	return v.Report(ctx, Reply{Task: conversation.Refuse, Subject: reason, Plain: "I can't help with that. " + reason})
}

// Translate gives a fixed sentence in the user's language, without saying it.
func (v Voice) Translate(ctx context.Context, sentence string) (string, error) {
	if !v.turn.HasModel() || conversation.IsEnglish(v.turn.State.Language) {
		return sentence, nil
	}
	call := journal.Subagent("conversation", conversation.Translate)
	translated, err := journal.Run(ctx, v.turn.Journal, call, func(step *journal.Step) (journal.Result[Response], error) {
		written, err := v.word(ctx, step, Reply{Task: conversation.Translate, Lines: []string{sentence}})
		return journal.Result[Response]{Value: Response{strings.Join(written.Lines, "\n")}}, err
	})
	return translated.Response, err
}

// GiveResult answers in the shape of the input's output schema, from facts about the session.
func (v Voice) GiveResult(ctx context.Context, facts []string) error {
	t, call := v.turn, journal.Subagent("conversation", "result")
	_, err := journal.Run(ctx, t.Journal, call, func(step *journal.Step) (journal.Result[json.RawMessage], error) {
		input := conversation.ChatInput{Facts: facts, Recent: t.Recent(), Message: t.Input.Words()}
		result, err := conversation.Result(ctx, step.Caller(endpointOf(ctx, t, step)), input, t.Input.OutputSchema)
		return journal.Result[json.RawMessage]{Value: result, Facts: []session.Event{session.ResultGiven{Result: result}}}, err
	})
	return err
}
