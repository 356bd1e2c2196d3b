package agent

import (
	"context"
	"net/http"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/tools/appenv"
)

// lender is a project, as lentmodel knows it.
type lender struct {
	appenv.Env
	agent   *Agent
	session store.Session
}

// Admit gives the preview one turn's budget from each turn to the next, so that a page in a loop cannot spend without end.
func (l lender) Admit(ctx context.Context) (model.Caller, error) {
	settings := l.agent.Config()
	allowed, err := l.Approvals().ModelAllowed(ctx)
	if err != nil {
		return nil, err
	} else if !allowed || !settings.Model.Configured() {
		return nil, refusal.New(http.StatusForbidden, "AI is off in this preview. Turn it on in Eveable's Publishing tab.")
	}
	state, err := l.agent.Store.Sessions().State(ctx, l.session.ID)
	if err != nil {
		return nil, err
	}
	if spent := state.PreviewUsage(); spent.Tokens() >= settings.TurnTokens || spent.Cost >= settings.TurnCost {
		return nil, refusal.New(http.StatusTooManyRequests,
			"This preview has used %s, which is its budget. It gets as much again with your next message in Eveable.", spent.Describe())
	}
	return l.agent.Models(settings.Model), l.agent.services.Allowance(l.session.Owner).CheckSpend(ctx)
}

func (l lender) Charge(ctx context.Context, name string, usage model.Usage) error {
	return l.agent.Store.Sessions().Record(ctx, l.session.ID, session.PreviewModelUsed{Model: name, Usage: usage})
}
