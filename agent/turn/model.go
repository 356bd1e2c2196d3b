package turn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/toolloop"
)

// The stream shows this much of what a subagent's tool answered.
const maxActionOutputBytes = 1500

var errBudget = errors.New("the turn's budget is spent")

// Caller is the model for a step: recorded, and within the turn's budget.
func (t *Turn) Caller(ctx context.Context, step *journal.Step) model.Caller {
	return step.Caller(budgeted{endpointOf(ctx, t, step), t})
}

func endpointOf(ctx context.Context, t *Turn, step *journal.Step) model.Caller {
	return announced{t.Models(t.Config.Model), step.Reporter(ctx)}
}

// announced tells the user of each wait for the provider.
type announced struct {
	model.Caller
	report func(string)
}

func (a announced) Call(ctx context.Context, request model.Request) (model.Reply, error) {
	request.OnRetry = func(cause error, wait time.Duration) {
		a.report(fmt.Sprintf("Trying again in %s: %v", wait.Round(time.Second), cause))
	}
	return a.Caller.Call(ctx, request)
}

type budgeted struct {
	model.Caller
	turn *Turn
}

func (b budgeted) Call(ctx context.Context, request model.Request) (model.Reply, error) {
	t := b.turn
	if err := t.Allowance(t.Session.Owner).CheckSpend(ctx); err != nil {
		return model.Reply{}, err
	}
	if t.Spent.Tokens() >= t.Config.TurnTokens || t.Spent.Cost >= t.Config.TurnCost {
		return model.Reply{}, errBudget
	}
	if err := t.CheckWindows(ctx, request.Role); err != nil {
		return model.Reply{}, err
	}
	request.System += t.standing(request.Role)
	reply, err := b.Caller.Call(ctx, request)
	// A refusal for length is recorded as a reply, and charged with it.
	if err != nil && !errors.Is(err, model.ErrContextLength) && reply.Usage != (model.Usage{}) {
		used := store.DailyUsage{Tokens: reply.Usage.Tokens(), Cost: reply.Usage.Cost}
		err = errors.Join(err, t.Store.Usage().Charge(context.WithoutCancel(ctx), t.Session.Owner, used))
	}
	return reply, err
}

func askToSpendMore(t *Turn) {
	t.Proposal = nil
	t.Ask("", session.Question{
		Kind: session.QuestionBudget,
		Prompt: fmt.Sprintf("This turn has used %s, which is its budget, and the work is not finished. Go on with as much again?",
			t.Spent.Describe()),
		Options: []session.Option{
			{ID: session.OptionContinue, Label: "Continue", Style: "primary"},
			{ID: session.OptionStop, Label: "Stop", Style: "danger"},
		},
	})
}

// Observer records a subagent's tool calls in its step.
func Observer(ctx context.Context, step *journal.Step) toolloop.Observer {
	return func(call model.ToolCall, result toolloop.Result) error {
		var about struct {
			Path, Query, Pattern, Name, Feature, As string
			Paths                                   []string
		}
		_ = json.Unmarshal([]byte(call.Arguments), &about) // broken arguments have no subject
		subject := cmp.Or(about.Path, strings.Join(about.Paths, ", "), about.Query, about.Pattern, about.Name, about.Feature, about.As)
		return step.Acted(ctx, session.SubagentActed{
			Tool: call.Name, Subject: session.Title(subject),
			Output: markdown.Clip(result.Text, maxActionOutputBytes), Failed: result.Failed,
		})
	}
}
