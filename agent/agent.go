// Package agent is the root agent: a state machine that routes each message, asks for approval,
// runs the gates in order and repairs what fails. Models decide content, never whether a gate runs.
package agent

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/queue"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/apps"
)

// The names under which steps appear in a session's log.
var (
	Subagents = []string{"intent", "conversation", "orchestrator", "design_research", "site_writer", "code_writer", "autofix", "security_review"}
	Tools     = []string{
		"ask_question", "generate_next_app_from_spec", "write_generated_files", "run_quality_commands", "start_preview",
		"read_generated_files", "run_security_review", "run_user_flows", "deploy_to_vercel",
		"promote_deployment", "rollback_deployment", "host_app", "stop_hosting",
	}
)

// Links are the addresses at which the channels serve a session.
type Links interface {
	Preview(store.Session) string
	Export(store.Session) string
	Hosted(name string) string
}

// Options are what an Agent works with.
type Options struct {
	Store    *store.Store
	Vault    *vault.Vault
	Provider sandbox.Provider
	// Config is read at the start of each turn, so that changed settings apply to the next.
	Config func() config.Config
	Links  Links
	Logger *slog.Logger
	// Dial makes a hosted app's outbound connections. Nil means netguard.Dial.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Paused runs no turn and starts no hosted app, for a process that only reads. The next Start picks them up.
	Paused bool
	// ModelBackoff is the first wait before a model call is tried again. Zero means a second.
	ModelBackoff time.Duration
}

// Agent runs sessions. Channels read the log from its Store, and change a session only through its methods.
type Agent struct {
	Options

	queue   *queue.Queue
	pool    *apps.Pool
	hosted  *apps.Pool
	setup   setupNews
	envLock sync.Mutex // held to change any app's values

	// background ends at Stop, which then waits for the tasks.
	background context.Context
	stop       context.CancelFunc
	tasks      sync.WaitGroup
	stopping   sync.Mutex
}

// Start resumes unfinished turns and begins to take new ones.
func Start(options Options) (*Agent, error) {
	a := &Agent{Options: options}
	a.background, a.stop = context.WithCancel(context.Background())
	a.pool = apps.NewPool(apps.Options{Provider: a.Provider, Store: appStore{a}, Origin: a.previewOrigin, Logger: a.Logger})
	var err error
	if a.queue, err = queue.New(a.Store.DB(), "local", a.Logger, a.runNext); err != nil {
		return nil, err
	}
	a.startHosting()
	if a.Paused {
		return a, nil
	}
	return a, a.queue.Start()
}

// spawn runs a task that Stop waits for, and reports false if Stop has begun.
func (a *Agent) spawn(task func()) bool {
	a.stopping.Lock()
	defer a.stopping.Unlock()
	if a.background.Err() != nil {
		return false
	}
	a.tasks.Go(task)
	return true
}

// Stop interrupts running turns, which the next Start resumes, saves the apps' data and removes their sandboxes.
func (a *Agent) Stop(ctx context.Context) error {
	a.stopping.Lock()
	a.stop()
	a.stopping.Unlock()
	a.tasks.Wait()
	return errors.Join(a.hosted.Close(ctx), a.pool.Close(ctx), a.queue.Stop())
}
