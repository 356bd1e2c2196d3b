package agent

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"

	"golang.org/x/sync/singleflight"

	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/publish"
	"github.com/eveable/eveable/agent/repo"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/applog"
	"github.com/eveable/eveable/internal/builds"
	"github.com/eveable/eveable/internal/cluster"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/repos"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/tools/selfhost"
	"github.com/eveable/eveable/tools/vercel"
)

const maxWarming = 2

// What a session's home is asked.
const (
	callPreview      = "preview"
	callHosted       = "hosted"
	callRestart      = "restart"
	callReport       = "report"
	callSleepPreview = "sleep-preview"
	callRemove       = "remove"
)

// worker holds the sandboxes and running apps of the sessions that are at home on this node.
type worker struct {
	agent   *Agent
	ctx     context.Context
	benches *workbench.Pool
	host    *selfhost.Host
	warming chan struct{}      // a place for each sandbox that is being warmed
	showing singleflight.Group // the building of repositories' previews, by session
}

func (a *Agent) newWorker(ctx context.Context) *worker {
	w := &worker{agent: a, ctx: ctx, warming: make(chan struct{}, maxWarming)}
	w.benches = workbench.NewPool(workbench.Options{Provider: a.Provider})
	w.host = selfhost.New(selfhost.Options{
		Store: a.Store, Databases: a.Databases, Inbox: a.Inbox, Provider: a.services.Toolchains,
		Settings: w.settings, Migrate: a.snapshots.Migrate, Rebuild: w.rebuild,
		SleepAfter: a.Config().SleepAfter, MaxAwake: a.Config().MaxHostedApps,
	})
	return w
}

// targets are the places to publish to, in the order in which they are offered.
func targets(settings config.Config, services turn.Services, hosting selfhost.Target) publish.Targets {
	return publish.Targets{
		vercel.Target{Name: spec.TargetProduction, Settings: settings, Store: services.Store, Provider: services.Toolchains},
		vercel.Target{Name: spec.TargetPreview, Settings: settings, Store: services.Store, Provider: services.Toolchains},
		hosting,
	}
}

func (w *worker) targets(settings config.Config) publish.Targets {
	return targets(settings, w.agent.services, selfhost.Target{Published: w.host.Published, Origin: w.agent.Links.Hosted})
}

// PublishOptions are the ids of all that a publish question can offer. They need no running agent.
func PublishOptions() (ids []string) {
	for _, to := range targets(config.Config{}, turn.Services{}, selfhost.Target{}) {
		about := to.Describe()
		ids = append(append(ids, about.Option.ID), about.Variants...)
	}
	return ids
}

func (w *worker) RunTurn(ctx context.Context, sessionID, home string) error {
	return turn.Run(ctx, w.agent.services, sessionID, home, w.route)
}

// route gives a turn to the pipeline for its kind of session.
func (w *worker) route(ctx context.Context, t *turn.Turn) (err error) {
	id, targets := t.Session.ID, w.targets(t.Config)
	if t.State.Repo != nil {
		project := repos.Project{ID: id, Benches: w.benches, Origin: t.Links.Preview(t.Session)}
		err = repo.Run(ctx, t, repo.Options{Workspaces: w.agent.Workspaces(), MCP: w.agent.MCP(), Sandbox: project})
	} else {
		box := gates.Sandbox{App: w.app(id), Previews: w.host.Previews}
		err = app.Pipeline{Turn: t, Sandbox: box, Targets: targets, Warm: func() { w.warm(id) }}.Run(ctx)
	}
	if err != nil {
		return err
	}
	return app.GiveResult(ctx, t, targets)
}

func (w *worker) Perform(ctx context.Context, call cluster.Call) error {
	// A caller that hangs up must not leave an app with a value that was taken away, or half removed.
	switch ctx, id := context.WithoutCancel(ctx), call.SessionID; call.Name {
	case callRestart:
		return w.host.Published.Restart(ctx, id)
	case callReport:
		return w.host.Published.Report(ctx, id)
	case callSleepPreview:
		return w.host.Previews.Sleep(ctx, id)
	case callRemove:
		return errors.Join(w.benches.Remove(ctx, id), w.benches.Remove(ctx, editorBench(id)), w.host.Remove(ctx, id))
	}
	return fmt.Errorf("this node does not know the call %q", call.Name)
}

func (w *worker) Transport(call cluster.Call) http.RoundTripper {
	switch call.Name {
	case callHosted:
		return w.host.Published.App(call.SessionID)
	case callLog:
		return toLog(func(use appdb.Use) *applog.Log { return w.host.Log(call.SessionID, use) })
	case callPreviewLog:
		return plainText(w.host.Previews.Log(call.SessionID))
	case callPreview:
		return toPreview{w, repos.Project{ID: call.SessionID, Benches: w.benches}}
	}
	return nil
}

func (w *worker) Close(ctx context.Context) error {
	return errors.Join(w.host.Close(), w.benches.Close(ctx))
}

// warm readies a session's next build while the user reads or a model writes, if that takes nothing from anyone.
func (w *worker) warm(sessionID string) {
	select {
	case w.warming <- struct{}{}:
	default:
		return
	}
	w.agent.Node.Spawn(func(ctx context.Context) {
		defer func() { <-w.warming }()
		services := w.agent.services
		if !services.Slots.Quiet() || !w.benches.HasRoomFor(sessionID) {
			return
		}
		err := services.Toolchains.Prepare(ctx, sandbox.App, func(string) {})
		if err == nil {
			err = w.app(sessionID).Warm(ctx)
		}
		if err != nil {
			services.Logger.Debug("no sandbox was warmed", "session", sessionID, "error", err)
		}
	})
}

func (w *worker) app(sessionID string) apps.App {
	return apps.App{
		ID: sessionID, Benches: w.benches,
		ActionKey: base64.StdEncoding.EncodeToString(w.agent.Vault.Derive("server actions of " + sessionID)),
		Scratch: func(ctx context.Context, data apps.Data) (func(net.Listener), func(), error) {
			return w.host.Previews.Scratch(ctx, sessionID, data == apps.PreviewData)
		},
	}
}

func (w *worker) settings(ctx context.Context, of appdb.Database, files spec.Tree) (settings selfhost.Settings, err error) {
	a, env := w.agent, w.agent.services.Env.Of(of.SessionID)
	if of.Use == appdb.Hosted {
		settings.Origin, err = a.Links.Hosted(ctx, of.SessionID, "")
		if err == nil {
			settings.Values, err = env.Values(ctx, files, spec.TargetHosted)
		}
		settings.Outbound = env.ProxyFor(files, settings.Values)
		return settings, err
	}
	return a.givePreview(ctx, of.SessionID, files)
}

// inSlot runs a build that no turn asked for, in its owner's place in the queue.
func (w *worker) inSlot(ctx context.Context, sessionID string, build func(store.Session) error) error {
	found, err := w.agent.Store.Sessions().Find(ctx, sessionID)
	if err != nil {
		return err
	}
	release, err := w.agent.services.Slots.Acquire(ctx, found.Owner, func(int) {})
	if err != nil {
		return err
	}
	defer release()
	return build(found)
}

// rebuild has a sandbox apart from the session's own, where a turn may be at work on another version.
func (w *worker) rebuild(ctx context.Context, sessionID string, files spec.Tree) (build builds.Build, err error) {
	apart := w.app(sessionID)
	apart.ID = "rebuild " + sessionID
	err = w.inSlot(ctx, sessionID, func(store.Session) error {
		var failure *spec.Failure
		build, failure, err = apart.Pack(ctx, files)
		return errors.Join(err, failure.Err())
	})
	return build, errors.Join(err, w.benches.Release(apart.ID))
}
