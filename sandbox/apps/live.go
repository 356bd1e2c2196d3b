package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
)

const (
	// drainTimeout is how long a swap waits for answers under way. An endless one, such as an event stream, is then cut.
	drainTimeout = 10 * time.Second
	maxRevivals  = 3
)

var _ http.RoundTripper = (*App)(nil)

// RoundTrip sends a request to the preview, whatever its URL's host, and brings back a preview that was reclaimed or
// lost. It returns ErrNoPreview if there never was one.
func (a *App) RoundTrip(request *http.Request) (*http.Response, error) {
	reads := request.Method == http.MethodGet || request.Method == http.MethodHead
	response, err := a.forward(request, reads)
	if errors.Is(err, sandbox.ErrGone) && reads && request.ContentLength == 0 {
		return a.forward(request, reads)
	}
	return response, err
}

func (a *App) forward(request *http.Request, reads bool) (*http.Response, error) {
	s, err := (*server)(nil), errUnsaved
	if reads || !a.cannotSave() {
		s, err = a.admit(request.Context())
	}
	if err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	leave := sync.OnceFunc(func() {
		s.inFlight.Done()
		a.mu.Lock()
		a.requests, a.lastUsed = a.requests-1, time.Now()
		a.mu.Unlock()
		if !reads {
			a.saveSoon()
		}
	})
	inner := request.Clone(request.Context())
	inner.URL.Scheme, inner.URL.Host = "http", "preview"
	if inner.Host == "" {
		inner.Host = request.URL.Host
	}
	response, err := s.transport.RoundTrip(inner)
	switch {
	case err != nil && sandbox.Ended(s.box):
		leave()
		return nil, sandbox.ErrGone
	case err != nil, response.StatusCode == http.StatusSwitchingProtocols:
		leave()
	default:
		response.Body = &answer{response.Body, leave}
	}
	return response, err
}

// answer is a response body that reports when it is closed.
type answer struct {
	io.ReadCloser
	closed func()
}

func (a *answer) Close() error {
	defer a.closed()
	return a.ReadCloser.Close()
}

// admit counts a request in at the live server, waiting for one if need be.
func (a *App) admit(ctx context.Context) (*server, error) {
	for revivals := 0; ; {
		a.mu.Lock()
		held, live := a.held, cmp.Or(a.live, a.shown)
		if held == nil && live != nil && live.running() {
			live.inFlight.Add(1)
			a.requests++
			a.mu.Unlock()
			return live, nil
		}
		a.mu.Unlock()

		if held != nil {
			select {
			case <-held:
				continue
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		if revivals++; revivals > maxRevivals {
			return nil, errors.New("the preview's server keeps stopping")
		}
		// One revival serves every waiting request, and goes on if the first gives up.
		select {
		case revived := <-a.reviving.DoChan("", func() (any, error) { return nil, a.revive(context.WithoutCancel(ctx)) }):
			if revived.Err != nil {
				return nil, revived.Err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// revive restarts a server that has stopped, or builds the last good tree again if its sandbox is gone.
func (a *App) revive(ctx context.Context) error {
	a.data.Lock()
	if live := a.current(); live != nil && !sandbox.Ended(live.box) {
		defer a.data.Unlock()
		if live.running() {
			return nil
		}
		if err := a.goLive(ctx, live.successor()); !sandbox.Ended(live.box) {
			return err
		}
		return nil
	}
	a.data.Unlock()

	if slot := a.pool.options.Slot; slot != nil {
		release, err := slot(ctx, a.id)
		if err != nil {
			return err
		}
		defer release()
	}
	tree, err := a.pool.options.Store.LastGood(ctx, a.id)
	if err != nil {
		return err
	} else if tree == nil {
		return a.reviveRepository(ctx)
	}
	return a.work(ctx, func(ctx context.Context, b *bench) error {
		if a.current() != nil {
			return nil // A newer version passed while this waited its turn.
		}
		build, err := a.build(ctx, b, tree)
		if err != nil || build.Failure != nil {
			return errors.Join(err, notRestored(build.Failure))
		}
		s, err := b.newServer(ctx, true)
		if err != nil {
			return err
		}
		a.data.Lock()
		defer a.data.Unlock()
		if err = a.fill(ctx, s); err == nil {
			err = a.goLive(ctx, s)
		}
		if err != nil {
			s.discard(ctx)
		}
		return err
	})
}

func (a *App) goLive(ctx context.Context, s *server) error {
	if failure, err := s.start(ctx); failure != nil || err != nil {
		return errors.Join(err, notRestored(failure))
	}
	a.setLive(s)
	return nil
}

func notRestored(failure *spec.Failure) error {
	if failure == nil {
		return nil
	}
	return fmt.Errorf("the preview cannot be brought back. %s\n%s", failure.Summary, failure.Log)
}

func (a *App) current() *server {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.live
}

func (a *App) setLive(s *server) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.live = s
}

// hold makes new requests wait until release is called. It needs data.
func (a *App) hold() (release func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.held = make(chan struct{})
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		close(a.held)
		a.held = nil
	}
}

// drain waits for the requests under way. New ones must be held.
func (s *server) drain() {
	drained := make(chan struct{})
	go func() {
		s.inFlight.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-time.After(drainTimeout):
	}
}

// retire stops the live server and saves what it wrote. It needs data, and requests held.
func (a *App) retire(ctx context.Context) error {
	if live := a.current(); live != nil {
		live.drain()
		live.stop(ctx)
	}
	return a.save(ctx)
}
