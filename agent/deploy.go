package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/deployvercel"
)

const vercelProjectBlob = "vercel-project"

// ErrNotReleasable guards every way of publishing.
var ErrNotReleasable = errors.New("only a version that passed every gate can be deployed")

type deployment struct {
	Result  spec.DeployResult `json:"result"`
	Failure *spec.Failure     `json:"failure,omitempty"`
}

// deploy is deploy_to_vercel, for the newest version. What goes out are the commit's files, never the sandbox's.
func (t *turn) deploy(ctx context.Context, target, confirmedProject string) (deployment, error) {
	version, files, err := t.head(ctx)
	if err != nil {
		return deployment{}, err
	}
	if !t.State.Releasable(version.Commit) {
		return deployment{}, ErrNotReleasable
	}
	call := tool("deploy_to_vercel", map[string]any{"target": target, "version": version.Number, "commit": version.Commit})
	return journal.Run(ctx, t.Journal, call, func(step *journal.Step) (result journal.Result[deployment], err error) {
		done := &result.Value
		done.Result, done.Failure, err = t.sendToVercel(ctx, step, version, deployvercel.Request{
			Tree: files, Target: target, Key: step.Key(), ConfirmedProject: confirmedProject,
		})
		result.Output = done.Result
		if !done.Result.Deployed() {
			result.Problem = done.Result.Message
			return result, err
		}
		result.Facts = []session.Event{session.Deployed{Deployment: session.Deployment{
			ID: done.Result.DeploymentID, Action: "deploy", Target: done.Result.Target, Version: version.Number,
			URL: done.Result.DeploymentURL, Project: done.Result.ProjectName,
		}}}
		return result, err
	})
}

func (t *turn) sendToVercel(ctx context.Context, step *journal.Step, version session.Version, request deployvercel.Request) (spec.DeployResult, *spec.Failure, error) {
	client := deployvercel.New(t.agent.Provider, deployvercel.Options{
		Token: t.config.Vercel.Key, APIURL: t.config.Vercel.URL, Scope: t.config.VercelScope, ProjectName: t.config.VercelProject,
		Proxy: t.config.Proxy, NoProxy: t.config.NoProxy,
	})
	if client.Configured() {
		request.Env = deployvercel.ReadByServer(request.Tree, t.config.AppEnv)
		missing := slices.DeleteFunc(starter.RequiredSettings(request.Tree), func(name string) bool { return request.Env[name] != "" })
		if len(missing) > 0 {
			return spec.DeployResult{
				Agent: "vercel_deploy", Status: spec.DeployBlocked, Target: request.Target, NextAgent: "user_action", Notes: []string{},
				Message: fmt.Sprintf("The deployed app would need `%s`. Set that, and list it in `EVEABLE_DEPLOY_ENV_ALLOWLIST`.", strings.Join(missing, "` and `")),
			}, nil, nil
		}
		if err := t.agent.prepare(ctx, sandbox.Deploy, func(line string) { step.Progress(ctx, line) }); err != nil {
			return spec.DeployResult{}, nil, err
		}
	}
	return client.Deploy(ctx, deployvercel.App{ID: t.session.ID, Name: version.Source.Brief.Plan.Name, Store: vercelRecords{t.agent.Store}}, request)
}

type vercelRecords struct{ store *store.Store }

func (v vercelRecords) LoadVercelProject(ctx context.Context, sessionID string) (record deployvercel.Record, err error) {
	stored, err := v.store.Blob(ctx, sessionID, vercelProjectBlob)
	if errors.Is(err, store.ErrNotFound) {
		return record, nil
	} else if err != nil {
		return record, err
	}
	return record, json.Unmarshal(stored, &record)
}

func (v vercelRecords) SaveVercelProject(ctx context.Context, sessionID string, record deployvercel.Record) error {
	stored, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return v.store.PutBlobs(ctx, sessionID, map[string][]byte{vercelProjectBlob: stored})
}
