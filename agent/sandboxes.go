package agent

import (
	"context"
	"errors"
	"sync"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/sandbox"
)

const appDataBlob = "app-data"

// PrepareSandbox does the one-time set-up in the background, so that the first build need not wait for all of it.
func (a *Agent) PrepareSandbox() {
	a.spawn(func() {
		err := a.prepare(a.background, sandbox.App, func(line string) { a.Logger.Info("setting up the sandbox", "step", line) })
		if err != nil && a.background.Err() == nil {
			a.Logger.Error("the sandbox could not be set up; the next build tries again", "error", err)
		}
	})
}

// prepare readies a toolchain. Progress hears the news even if another caller began the work.
func (a *Agent) prepare(ctx context.Context, purpose sandbox.Purpose, progress func(string)) error {
	defer a.setup.listen(progress)()
	return a.Provider.Prepare(ctx, purpose, a.setup.tell)
}

// warm starts a session's sandbox and browser while the user reads the design.
func (a *Agent) warm(sessionID string) {
	a.spawn(func() {
		err := a.prepare(a.background, sandbox.App, func(string) {})
		if err == nil {
			err = a.pool.App(sessionID).Warm(a.background)
		}
		if err != nil {
			a.Logger.Debug("no sandbox was warmed", "session", sessionID, "error", err)
		}
	})
}

type setupNews struct {
	mu        sync.Mutex
	listeners map[*func(string)]bool
}

func (n *setupNews) listen(hear func(string)) (stop func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.listeners == nil {
		n.listeners = map[*func(string)]bool{}
	}
	n.listeners[&hear] = true
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.listeners, &hear)
	}
}

func (n *setupNews) tell(line string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for hear := range n.listeners {
		(*hear)(line)
	}
}

func (a *Agent) previewOrigin(sessionID string) string {
	found, err := a.Store.Session(context.Background(), sessionID)
	if err != nil {
		a.Logger.Error("a preview's address is unknown", "session", sessionID, "error", err)
		return ""
	}
	return a.Links.Preview(found)
}

// appStore is what the pool rebuilds a sandbox from.
type appStore struct{ *Agent }

func (s appStore) LastGood(ctx context.Context, sessionID string) (spec.Tree, error) {
	state, err := s.Store.State(ctx, sessionID)
	if err != nil {
		return nil, err
	}
	version, ok := state.Version(state.Preview.Version)
	if !ok {
		return nil, nil
	}
	return s.repo(sessionID).Files(ctx, version.Commit)
}

func (s appStore) LoadData(ctx context.Context, sessionID string) ([]byte, error) {
	snapshot, err := s.Store.Blob(ctx, sessionID, appDataBlob)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return snapshot, err
}

func (s appStore) SaveData(ctx context.Context, sessionID string, snapshot []byte) error {
	return s.Store.PutBlobs(ctx, sessionID, map[string][]byte{appDataBlob: snapshot})
}
