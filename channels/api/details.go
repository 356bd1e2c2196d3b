package api

import (
	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

// DesignDetails is what the built-in planner understood. Approval builds exactly this.
type DesignDetails struct {
	Details  spec.Details `json:"details"`
	Revision string       `json:"revision"`
	Unread   []string     `json:"unread,omitempty" doc:"The owner's words that had no effect, or only in part. Only a GET gives them."`
}

var detailRoutes = []Route{
	JSON("GET /sessions/{id}/design/details", "getDesignDetails", "See what the built-in planner understood",
		ofState(func(_ *Call, state *session.State, _ None) (DesignDetails, error) {
			details, err := app.DetailsOf(state)
			if err != nil {
				return DesignDetails{}, err
			}
			return DesignDetails{details, revision.Of(details), state.Proposal.Brief.Draft.Unread}, nil
		})),
	JSON("PUT /sessions/{id}/design/details", "correctDesignDetails", "Replace all of the details before approving the design",
		func(call *Call, in Body[spec.Details]) (DesignDetails, error) {
			details, err := call.Agent.Project(call.Session.ID).Correct(call.Context(), in.Body)
			return DesignDetails{Details: details, Revision: revision.Of(details)}, err
		}).ifUnchanged("the details' revision"),
}
