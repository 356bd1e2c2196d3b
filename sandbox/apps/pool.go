// Package apps gives each app a sandbox in which to be built, checked and previewed. Any of them can be lost or
// reclaimed at any time: source and data are kept elsewhere, and the next use makes another.
package apps

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
)

// The defaults of Options.
const (
	DefaultIdleAfter    = 15 * time.Minute
	DefaultMaxSandboxes = 16
)

// ErrNoPreview means that no version of the app has passed its browser check yet.
var ErrNoPreview = errors.New("the app has no preview yet")

// ErrClosed means that the pool has been closed.
var ErrClosed = errors.New("the sandboxes have been shut down")

// Store keeps what must outlive a sandbox.
type Store interface {
	// LastGood is the last tree that became the preview, or nil.
	LastGood(ctx context.Context, appID string) (spec.Tree, error)
	// LoadData returns what was last saved, or nil.
	LoadData(ctx context.Context, appID string) ([]byte, error)
	// SaveData replaces the snapshot, whole or not at all.
	SaveData(ctx context.Context, appID string, snapshot []byte) error
}

// Options configures a Pool.
type Options struct {
	Provider sandbox.Provider
	Store    Store
	// Origin is where people open an app's preview, such as http://name.localhost:2000.
	Origin func(appID string) string
	// Slot waits for leave to build a lost preview again. It may be nil.
	Slot func(ctx context.Context, appID string) (release func(), err error)
	// Proposed is the change to a repository that an app's preview shows, or ErrNoPreview. It may be nil.
	Proposed func(ctx context.Context, appID string) (Source, error)
	// IdleAfter is how long an unused sandbox is kept.
	IdleAfter time.Duration
	// MaxSandboxes is the number past which the longest unused is reclaimed. Busy ones never are.
	MaxSandboxes int
	// Hosting is nil in a pool of previews.
	Hosting Hosting
	// Logger hears of trouble in the background.
	Logger *slog.Logger
}

// Pool holds the apps of one process.
type Pool struct {
	options Options

	mu     sync.Mutex
	apps   map[string]*App
	closed bool
}

// NewPool starts nothing until an app is used.
func NewPool(options Options) *Pool {
	options.IdleAfter = cmp.Or(options.IdleAfter, DefaultIdleAfter)
	options.MaxSandboxes = cmp.Or(options.MaxSandboxes, DefaultMaxSandboxes)
	options.Logger = cmp.Or(options.Logger, slog.Default())
	return &Pool{options: options, apps: map[string]*App{}}
}

// App returns the one handle for an id.
func (p *Pool) App(id string) *App {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.apps[id] == nil {
		p.apps[id] = &App{id: id, pool: p, turn: make(chan struct{}, 1)}
	}
	return p.apps[id]
}

// Close saves every app's data and destroys its sandbox.
func (p *Pool) Close(ctx context.Context) error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	all := p.all()
	errs := make([]error, len(all))
	var group sync.WaitGroup
	for i, app := range all {
		group.Go(func() { errs[i] = app.Close(ctx) })
	}
	group.Wait()
	return errors.Join(errs...)
}

func (p *Pool) all() []*App {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.apps))
}

func (p *Pool) isClosed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
}

// makeRoom reclaims sandboxes until there is room for one more, or only busy ones are left.
func (p *Pool) makeRoom(ctx context.Context) {
	if p.options.Hosting != nil {
		return
	}
	lastUsed := map[*App]time.Time{}
	for _, app := range p.all() {
		app.mu.Lock()
		if app.idle != nil {
			lastUsed[app] = app.lastUsed
		}
		app.mu.Unlock()
	}
	excess := len(lastUsed) + 1 - p.options.MaxSandboxes
	for _, app := range slices.SortedFunc(maps.Keys(lastUsed), func(a, b *App) int { return lastUsed[a].Compare(lastUsed[b]) }) {
		if excess > 0 && app.reclaim(ctx, 0) {
			excess--
		}
	}
}
