package publish

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/selfhost"
	"github.com/eveable/eveable/tools/target"
	"github.com/eveable/eveable/tools/vercel"
)

var places = Targets{vercel.Target{Name: spec.TargetProduction}, vercel.Target{Name: spec.TargetPreview}, selfhost.Target{}}

// afterDeploying has three versions that passed every gate. Each entry is "ID target version".
func afterDeploying(t *testing.T, entries ...string) *session.State {
	state := &session.State{}
	for number := 1; number <= 3; number++ {
		commit := fmt.Sprint("commit", number)
		state.Apply(session.Entry{Event: session.VersionSaved{Version: session.Version{Number: number, Commit: commit}}})
		for _, gate := range []spec.Gate{spec.GateBuild, spec.GateBrowser, spec.GateReadBack, spec.GateSecurity} {
			state.Apply(session.Entry{Event: session.GateChecked{Commit: commit, Gate: gate, Passed: true}})
		}
	}
	for _, entry := range entries {
		var deployed session.Deployed
		_, err := fmt.Sscan(entry, &deployed.ID, &deployed.Target, &deployed.Version)
		require.NoError(t, err)
		state.Apply(session.Entry{Event: deployed})
	}
	return state
}

func TestWhatAPromotionOrRollbackWouldMakeLive(t *testing.T) {
	both := []string{"a production 1", "p preview 2", "h hosted 1", "b production 2", "i hosted 3"}
	back := func(id, target string) session.Command {
		return session.Command{Name: session.CommandRollback, Deployment: id, Target: target}
	}
	promote := func(id string) session.Command { return session.Command{Name: session.CommandPromote, Deployment: id} }
	for name, c := range map[string]struct {
		history       []string
		command       session.Command
		want, refusal string
	}{
		"one step back":             {history: both, command: back("", "production"), want: "a"},
		"one step back when hosted": {history: both, command: back("", "hosted"), want: "h"},
		"the only live target":      {history: []string{"h hosted 1", "i hosted 2"}, command: back("", ""), want: "h"},
		"a second step goes further": {history: []string{"a production 1", "b production 2", "c production 3", "b production 2"},
			command: back("", ""), want: "a"},
		"a preview":                {history: both, command: promote("p"), want: "p"},
		"two live targets":         {history: both, command: back("", ""), refusal: "name the target"},
		"no such target":           {history: both, command: back("", "preview"), refusal: "name the target"},
		"nothing before it":        {history: both[:1], command: back("", ""), refusal: "no earlier version"},
		"nothing at all":           {command: back("", ""), refusal: "no earlier version"},
		"another app's deployment": {history: both, command: promote("dpl_other"), refusal: "no deployment"},
		"the live one":             {history: both, command: back("i", ""), refusal: "live already"},
		"back to a preview":        {history: both, command: back("p", ""), refusal: "promote it instead"},
		"hosted to Vercel":         {history: both, command: promote("h"), refusal: "not on Vercel"},
	} {
		t.Run(name, func(t *testing.T) {
			to, _, err := places.Find(afterDeploying(t, c.history...), c.command)
			if c.refusal != "" {
				assert.ErrorContains(t, err, c.refusal)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.want, to.ID)
		})
	}
}

func TestABrokenProductionDeploymentCanBeRolledBack(t *testing.T) {
	state := afterDeploying(t, "a production 1")
	broken := spec.DeployResult{
		Status: spec.DeployFailed, Target: spec.TargetProduction, DeploymentID: "b", Verify: spec.DeployVerify{Command: "GET", HTTPStatus: 500},
	}
	for _, fact := range recorded(Outcome{Result: broken}, target.Request{Action: session.ActionDeploy, Version: 2}).Facts {
		state.Apply(session.Entry{Event: fact})
	}
	to, _, err := places.Find(state, session.Command{Name: session.CommandRollback})
	require.NoError(t, err)
	assert.Equal(t, "a", to.ID)
	assert.True(t, state.Deployments[1].Unverified)
}

func TestAVersionThatFailedALaterCheckGoesNowhere(t *testing.T) {
	state := afterDeploying(t, "p preview 1", "a production 1", "h hosted 1", "b production 2", "i hosted 2")
	state.Apply(session.Entry{Event: session.GateChecked{Commit: "commit1", Gate: spec.GateSecurity}})
	for id, name := range map[string]string{"p": session.CommandPromote, "a": session.CommandRollback, "h": session.CommandRollback} {
		_, _, err := places.Find(state, session.Command{Name: name, Deployment: id})
		assert.ErrorContains(t, err, "passed every check", id)
	}
}
