package publish

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/turn/turntest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/target"
)

// shelf is a target that takes anything, and quotes what it was given.
type shelf struct{ got []target.Request }

func (*shelf) Describe() target.Description {
	return target.Description{Name: "shelf", Step: "shelve", Option: session.Option{ID: "shelf", Label: "Shelve it"}}
}

func (s *shelf) Publish(_ context.Context, request target.Request) (spec.DeployResult, *spec.Failure, error) {
	s.got = append(s.got, request)
	return spec.DeployResult{Status: spec.DeployDeployed, DeploymentID: request.Key, Message: "With " + request.Values["KEY"]}, nil, nil
}

func untried(context.Context, func(map[string]string)) error { return nil }

func release(t *testing.T, p Publisher, text string) {
	turntest.Save(t, p.Turn, text)
	_, err := gates.Run(t.Context(), p.Turn, gates.Sandbox{}, nil)
	require.NoError(t, err)
}

func TestANewTargetIsOfferedGuardedAndRolledBack(t *testing.T) {
	ctx, to := t.Context(), &shelf{}
	p := Publisher{Turn: turntest.New(t), Targets: Targets{places[0], places[1], to}}
	require.NoError(t, p.Turn.Env.Of(p.Turn.Session.ID).Set(ctx, "KEY", "open sesame", untried))

	turntest.Save(t, p.Turn, "unchecked")
	_, err := p.Deploy(ctx, to, "shelf", "")
	require.ErrorIs(t, err, errNotReleasable)
	assert.Empty(t, to.got)

	release(t, p, "two")
	require.NoError(t, p.AskWhere(ctx))
	question := p.Turn.Question.Question
	assert.Equal(t, "Publish version 2? Anyone who has its address can open it.", question.Prompt)
	require.Len(t, question.Options, 2)
	done, err := p.Deploy(ctx, p.Targets.Chosen(question.Options[0].ID), "shelf", "")
	require.NoError(t, err)
	assert.Equal(t, "With [redacted]", done.Result.Message)

	release(t, p, "three")
	_, err = p.Deploy(ctx, to, "shelf", "")
	require.NoError(t, err)
	require.NoError(t, p.AskToSwitch(ctx, session.Command{Name: session.CommandRollback}))
	require.NoError(t, p.Switch(ctx, *p.Turn.Question.Question.Confirms, ""))
	live, _ := p.Turn.State.Live("shelf")
	assert.Equal(t, []any{2, session.ActionRollback}, []any{live.Version, live.Action})
	assert.Equal(t, "two", string(to.got[2].Files["notes.txt"]))
}

func TestAStepThatKeptABareResultIsReadAsAnOutcome(t *testing.T) {
	for _, kept := range []string{`{"status":"deployed"}`, `{"result":{"status":"deployed"}}`} {
		var done Outcome
		require.NoError(t, json.Unmarshal([]byte(kept), &done))
		assert.True(t, done.Result.Deployed(), kept)
	}
}
