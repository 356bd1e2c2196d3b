package vercel

import (
	"context"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/tools/target"
)

const projectBlob = "vercel-project"

// Target is Vercel's production, or its previews.
type Target struct {
	Name     string // spec.TargetProduction or spec.TargetPreview
	Settings config.Config
	Store    *store.Store
	Provider sandbox.Provider
}

// OptionsOf reads the client's options out of the settings.
func OptionsOf(settings config.Config) Options {
	return Options{
		Token: settings.Vercel.Key, APIURL: settings.Vercel.URL, Scope: settings.VercelScope, ProjectName: settings.VercelProject,
		Proxy: settings.Proxy, NoProxy: settings.NoProxy,
	}
}

// Describe implements target.Target.
func (t Target) Describe() target.Description {
	about := target.Description{
		Name: t.Name, Agent: "vercel_deploy", Step: "deploy_to_vercel", SwitchStep: func(action string) string { return action + "_deployment" },
		Title: "Vercel preview", Option: session.Option{ID: session.OptionPreview, Label: "Deploy a preview", Style: "default"},
	}
	if t.Name == spec.TargetProduction {
		about.Title, about.Project = "Vercel production", t.Settings.VercelProject
		about.Option = session.Option{ID: session.OptionProduction, Label: "Publish to production", Description: "On Vercel.", Style: "primary"}
		about.Rollback = "Roll production back to version %d, with the keys and values that it had then?"
	}
	if t.Settings.Vercel.Key == "" {
		about.Needs = "VERCEL_TOKEN"
	}
	return about
}

// Publish implements target.Target.
func (t Target) Publish(ctx context.Context, request target.Request) (spec.DeployResult, *spec.Failure, error) {
	client := New(t.Provider, OptionsOf(t.Settings))
	app := App{ID: request.SessionID, Name: request.AppName, Store: records{t.Store.Blobs()}}
	// Vercel's own promotion of a preview could keep the preview's database and secret, so that is deployed anew.
	if request.Earlier.Target == spec.TargetProduction {
		act := client.Promote
		if request.Action == session.ActionRollback {
			act = client.Rollback
		}
		to := Switch{DeploymentID: request.Earlier.ID, Tree: request.Files, Key: request.Key, ConfirmedProject: request.ConfirmedProject}
		result, err := act(ctx, app, to)
		return result, nil, err
	}
	if client.Configured() {
		if err := t.Provider.Prepare(ctx, sandbox.Deploy, request.Progress); err != nil {
			return spec.DeployResult{}, nil, err
		}
	}
	result, failure, err := client.Deploy(ctx, app, Request{
		Tree: request.Files, Target: t.Name, Key: request.Key, ConfirmedProject: request.ConfirmedProject,
		Env: request.Values, OperatorDatabase: t.Settings.AppEnv[DatabaseURL],
	})
	if !client.Configured() {
		result.Message += ` Without Vercel, say "publish" and Eveable hosts the app itself.`
	}
	return result, failure, err
}

type records struct{ blobs store.Blobs }

func (r records) LoadVercelProject(ctx context.Context, sessionID string) (record Record, err error) {
	err = r.blobs.GetJSON(ctx, sessionID, projectBlob, &record)
	return record, err
}

func (r records) SaveVercelProject(ctx context.Context, sessionID string, record Record) error {
	return r.blobs.PutJSON(ctx, sessionID, projectBlob, record)
}
