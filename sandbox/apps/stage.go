package apps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/browser"
)

// Stage is a build running on scratch data, where nobody but a check sees it.
type Stage struct {
	Sandbox   sandbox.Sandbox
	Browser   *browser.Browser
	URL       string            // inside the sandbox
	Origin    string            // what the server was told that its address is
	Transport http.RoundTripper // reaches the server, whatever the host

	server sandbox.Process
}

// ServerErrors is the end of what the server has written to its error stream.
func (s Stage) ServerErrors(limit int) string {
	return EndOf(strings.TrimSpace(s.server.SoFar().Stderr), limit)
}

// Check examines a Stage. It is called again if the sandbox is lost meanwhile.
type Check func(ctx context.Context, stage Stage) (*spec.Failure, error)

// Rehearse runs a check on a tree's build, with an empty data folder.
func (a *App) Rehearse(ctx context.Context, tree spec.Tree, check Check) (*spec.Failure, error) {
	return a.withBuild(ctx, tree, func(ctx context.Context, b *bench) (*spec.Failure, error) {
		s, err := b.newServer(ctx, false)
		if err != nil {
			return nil, err
		}
		defer s.discard(ctx)
		return b.examine(ctx, s, s.url(), check)
	})
}

// Preview runs a check on a tree's build, with a copy of the live data. If that passes, the build becomes the preview.
// Until then the last good one goes on serving.
func (a *App) Preview(ctx context.Context, tree spec.Tree, check Check) (*spec.Failure, error) {
	return a.replace(ctx, tree, func(ctx context.Context, b *bench, candidate *server) (*spec.Failure, error) {
		return b.examine(ctx, candidate, b.origin, check)
	})
}

// replace makes a tree's build the live server, once try has started it on a copy of the data and found no fault.
func (a *App) replace(ctx context.Context, tree spec.Tree, try func(context.Context, *bench, *server) (*spec.Failure, error)) (*spec.Failure, error) {
	return a.withBuild(ctx, tree, func(ctx context.Context, b *bench) (failure *spec.Failure, err error) {
		candidate, err := b.newServer(ctx, true)
		if err != nil {
			return nil, err
		}
		defer func() {
			if failure != nil || err != nil {
				candidate.discard(ctx)
			}
		}()
		a.data.Lock()
		err = a.fill(ctx, candidate)
		a.data.Unlock()
		if err != nil {
			return nil, err
		}
		given, err := b.box.List(ctx, candidate.data)
		if err != nil {
			return nil, err
		}
		if err := a.carryAssets(ctx, candidate); err != nil {
			return nil, err
		}
		if failure, err := try(ctx, b, candidate); failure != nil || err != nil {
			return failure, err
		}
		// Half a swap would leave no preview at all.
		return a.swap(context.WithoutCancel(ctx), candidate, given)
	})
}

func (b *bench) examine(ctx context.Context, s *server, origin string, check Check) (*spec.Failure, error) {
	launched := make(chan error, 1)
	go func() {
		_, err := b.readyBrowser(ctx)
		launched <- err
	}()
	failure, err := s.start(ctx)
	if err = errors.Join(err, <-launched); failure != nil || err != nil {
		return failure, err
	}
	return check(ctx, Stage{Sandbox: b.box, Browser: b.browser, URL: s.url(), Origin: origin, Transport: s.transport, server: s.process})
}

// carryAssets lets a page that was loaded before the swap still fetch its scripts after it. They are named by content.
func (a *App) carryAssets(ctx context.Context, to *server) error {
	old := a.current()
	if old == nil {
		return nil
	}
	return sandbox.Exec(ctx, to.box, shell(`cp -rln "$0/.next/static" "$1/.next/" || test -d "$1/.next/static"`, old.dir, to.dir))
}

// swap makes candidate the preview. Requests wait meanwhile, so none is dropped and the data never has two writers.
func (a *App) swap(ctx context.Context, candidate *server, given sandbox.Listing) (*spec.Failure, error) {
	a.data.Lock()
	defer a.data.Unlock()
	if err := a.save(ctx); err != nil {
		return nil, err
	}
	defer a.hold()()
	old := a.current()
	unchanged := func(s *server) bool {
		now, err := s.box.List(ctx, s.data)
		return err == nil && maps.Equal(now, given)
	}
	if old != nil {
		old.drain()
		old.stop(ctx) // If the rest fails, the next request starts it again.
		candidate.saved = old.saved
	}

	// If neither the check nor a visitor has written anything, the copy is as good as the data and needs no restart.
	// A published app's check only asks for the home page, so with no server before it, its copy stands in any case.
	next, firstHosted := candidate, old == nil && candidate.hosted != nil
	if !candidate.running() || !firstHosted && !unchanged(candidate) || old != nil && !unchanged(old) {
		candidate.stop(ctx)
		next = candidate.successor()
		if err := a.fill(ctx, next); err != nil {
			return nil, err
		}
		if failure, err := next.start(ctx); failure != nil || err != nil {
			return failure, err
		}
		if failure := next.probe(ctx); failure != nil {
			next.stop(ctx)
			return failure, nil
		}
	}
	a.setLive(next)
	a.saveSoon()
	if old != nil {
		go old.discard(ctx)
	}
	return nil, nil
}

// probe asks for the home page, since the data may have changed since the check.
func (s *server) probe(ctx context.Context) *spec.Failure {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url(), nil)
	var response *http.Response
	if err == nil {
		response, err = s.transport.RoundTrip(request)
	}
	if err != nil {
		return s.fault("The home page did not answer on the app's stored data.")
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return s.fault(fmt.Sprintf("The home page answered %d on the app's stored data.", response.StatusCode))
	}
	return nil
}

// Inspect gives a job the sandbox in which a tree was built, as the build left it.
func (a *App) Inspect(ctx context.Context, tree spec.Tree, job func(context.Context, sandbox.Sandbox) (*spec.Failure, error)) (*spec.Failure, error) {
	return a.withBuild(ctx, tree, func(ctx context.Context, b *bench) (*spec.Failure, error) { return job(ctx, b.box) })
}
