// Package agent is the root agent. It takes each message, and gives its turn to one of two pipelines, app or repo.
// Those are state machines: models decide content, never whether a gate runs.
package agent

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"

	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/eveable/eveable/agent/node"
	"github.com/eveable/eveable/agent/repo"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/agent/workspaces"
	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/backup"
	"github.com/eveable/eveable/internal/cluster"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/fair"
	"github.com/eveable/eveable/internal/inbox"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
	"github.com/eveable/eveable/internal/visits"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/snapshots"
	"github.com/eveable/eveable/tools/appclock"
	"github.com/eveable/eveable/tools/appenv"
	"github.com/eveable/eveable/tools/mcpservers"
)

// Options are what an Agent works with.
type Options struct {
	Store    *store.Store
	Vault    *vault.Vault
	Provider sandbox.Provider
	// Databases holds the apps' data.
	Databases *appdb.Server
	// Config is read at the start of each turn, so that changed settings apply to the next.
	Config func() config.Config
	Links  turn.Links
	Logger *slog.Logger
	// SessionPrefix and TokenPrefix begin the id and the token of every new session.
	SessionPrefix, TokenPrefix string
	// NodeID is the same after a restart, and differs from every other node's.
	NodeID string
	// Traces gets a trace for each turn. Nil means none.
	Traces trace.TracerProvider
	// Dial makes a hosted app's outbound connections. Nil means netguard.Dial.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Paused runs no turn, for a process that only reads. The next Start picks them up.
	Paused bool
	// Models gives the caller for some settings.
	Models func(config.Model) model.Caller
}

// Agent runs sessions. Channels read the log from its Store, and change a session only through it.
type Agent struct {
	Options
	Node *node.Node[*worker]
	// Inbox holds the messages of every site's contact form.
	Inbox *inbox.Inbox
	// Visits counts hosted apps' pages. Whoever serves them must run its Keep.
	Visits *visits.Counter

	services  turn.Services
	snapshots *snapshots.Migrator
	endSetUps context.CancelFunc
}

// Start resumes unfinished turns and begins to take new ones.
func Start(options Options) (*Agent, error) {
	if options.Traces == nil {
		options.Traces = noop.NewTracerProvider()
	}
	a := &Agent{Options: options, Visits: visits.New(options.Store)}
	env := appenv.Keeper{Store: a.Store, Vault: a.Vault, Settings: a.Config, Connect: a.Dial}
	slots := a.Config().Team.BuildSlots
	a.services = turn.Services{
		Store: a.Store, Settings: a.Config, Links: a.Links, Env: env, Logger: a.Logger, Traces: a.Traces, Models: a.Models,
		Slots: fair.New(slots), Errands: fair.New((slots + 1) / 2), Toolchains: &turn.Toolchains{Provider: a.Provider},
	}
	a.services.Toolchains.Lifetime, a.endSetUps = context.WithCancel(context.Background())
	a.Inbox = inbox.New(inbox.Options{
		Table: a.Store.Inbox(), Apps: appenv.Forms{Keeper: env}, Logger: a.Logger,
		Gather: func(ctx context.Context, sessionID string) { a.snapshots.Hasten(ctx, sessionID) },
	})
	a.snapshots = snapshots.New(snapshots.Options{
		Store: a.Store, Provider: a.Provider, Databases: a.Databases, Inbox: a.Inbox, KeepSecret: env.KeepSecret, Logger: a.Logger,
	})
	var err error
	a.Node, err = node.New(node.Options[*worker]{
		Store: a.Store, Vault: a.Vault, Logger: a.Logger, ID: a.NodeID, Addr: a.Config().NodeAddr, NewWorker: a.newWorker,
		Answers: map[string]func(http.ResponseWriter, *http.Request, cluster.Call){
			backup.Call: func(w http.ResponseWriter, r *http.Request, call cluster.Call) {
				backup.Answer(w, r, call, a.Databases)
			},
		},
	})
	if err != nil || a.Paused {
		return a, err
	}
	if err := a.Node.Join(); err != nil {
		return nil, errors.Join(err, a.Stop(context.Background()))
	}
	a.Node.Spawn(a.Inbox.Forward)
	a.Node.Spawn(a.catchUp)
	a.Node.Spawn(appclock.New(clockApps{a}, a.Config().MaxHostedApps/2, a.Logger).Keep)
	return a, nil
}

// catchUp follows a start. It wakes no app, and has much to do only after an upgrade or a crash.
func (a *Agent) catchUp(ctx context.Context) {
	running, err := a.Store.HostedApps().Running(ctx)
	for _, place := range running {
		if ctx.Err() == nil {
			err = errors.Join(err, a.Node.Worker().host.Published.Prepare(ctx, place))
		}
	}
	err = errors.Join(err, a.snapshots.MigrateAll(ctx), deletions{a.Store, a.Databases}.finishAll(ctx))
	if err != nil && ctx.Err() == nil {
		a.Logger.Error("not every app is ready; a request for one tries again", "error", err)
	}
}

// Stop interrupts running turns, which the next Start resumes, and ends the apps and their sandboxes.
func (a *Agent) Stop(ctx context.Context) error {
	defer a.endSetUps()
	return a.Node.Stop(ctx)
}

// PrepareSandbox does the one-time set-up in the background, so that the first build need not wait for all of it.
func (a *Agent) PrepareSandbox() {
	a.Node.Spawn(func(ctx context.Context) {
		err := a.services.Toolchains.Prepare(ctx, sandbox.App, func(line string) { a.Logger.Info("setting up the sandbox", "step", line) })
		if err != nil && ctx.Err() == nil {
			a.Logger.Error("the sandbox could not be set up; the next build tries again", "error", err)
		}
	})
}

// Sandboxes counts this node's: those for builds and previews, and those of hosted apps.
func (a *Agent) Sandboxes() (previews, hosted int) {
	w := a.Node.Worker()
	return w.benches.Sandboxes() + w.host.Previews.Servers(), w.host.Published.Servers()
}

// Preview carries requests to a session's preview, wherever that runs.
func (a *Agent) Preview(sessionID string) http.RoundTripper {
	return a.Node.Transport(cluster.Call{Name: callPreview, SessionID: sessionID})
}

// Hosted carries requests to a session's hosted app, wherever that runs.
func (a *Agent) Hosted(sessionID string) http.RoundTripper {
	// An app is awake only at its home, so this spares nearly every request a query.
	if published := a.Node.Worker().host.Published; published.Awake(sessionID) {
		return published.App(sessionID)
	}
	return a.Node.Transport(cluster.Call{Name: callHosted, SessionID: sessionID})
}

// Workspaces holds every user's repositories.
func (a *Agent) Workspaces() workspaces.Keeper {
	return workspaces.Keeper{Store: a.Store, Vault: a.Vault}
}

// MCP holds every user's MCP configurations.
func (a *Agent) MCP() mcpservers.Configurations {
	return mcpservers.Configurations{Settings: a.Store.Settings(), Vault: a.Vault}
}

// Repo is a session about a repository.
func (a *Agent) Repo(sessionID string) repo.Session {
	return repo.Session{ID: sessionID, Workspaces: a.Workspaces()}
}
