package agent

import (
	"context"
	"errors"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/endpoint"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/runflows"
)

// tryFlows uses the app as the plan says a person would.
// Scripts from an earlier turn run first; if they fail, the edit may only have renamed a button, so they are written anew.
func (r *release) tryFlows(ctx context.Context) (*spec.Failure, error) {
	version, files, err := r.head(ctx)
	wanted := version.Source.Brief.Plan.UserFlows
	if err != nil || version.Source.Site != nil || len(wanted) == 0 {
		return nil, err
	}
	mayWrite := !r.wroteFlows && r.hasModel()
	if flows := r.State.Flows.Flows; len(flows) > 0 {
		if failure, err := r.runFlows(ctx, files, flows); failure == nil || !mayWrite {
			return failure, err
		}
	}
	if !mayWrite {
		return nil, nil
	}
	r.wroteFlows = true
	call := subagent("code_writer", "Write browser scripts for: "+strings.Join(wanted, " "))
	flows, err := journal.Run(ctx, r.Journal, call, func(step *journal.Step) (result journal.Result[[]spec.Flow], err error) {
		result.Value, err = r.writer(ctx, step).Flows(ctx, files, wanted)
		result.Output = map[string]any{"agent": "code_writer", "flows": result.Value}
		if errors.Is(err, model.ErrInvalidReply) || errors.As(err, new(*endpoint.Error)) || code.NoSuccess(err) {
			result.Problem, err = "No usable scripts were written: "+err.Error(), nil
		}
		return result, err
	})
	if len(flows) == 0 {
		return nil, err
	}
	return r.runFlows(ctx, files, flows)
}

func (t *turn) runFlows(ctx context.Context, files spec.Tree, flows []spec.Flow) (*spec.Failure, error) {
	return journal.Run(ctx, t.Journal, tool("run_user_flows", map[string]any{"flows": flows}), func(step *journal.Step) (verdict, error) {
		release, err := t.awaitSlot(ctx, step)
		if err != nil {
			return verdict{}, err
		}
		defer release()
		output, failure, err := runflows.Run(ctx, t.app(), runflows.Input{Tree: files, Flows: flows, Save: t.saveScreenshot})
		result := verdict{Value: failure, Output: output, Facts: []session.Event{session.FlowsChecked{Flows: flows, Results: output.Flows}}}
		if failure != nil {
			result.Problem = failure.Summary
		}
		return result, err
	})
}
