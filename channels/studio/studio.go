// Package studio serves the browser interface. It only reads: every change goes through /api/v1.
package studio

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"time"

	"github.com/a-h/templ"
	"github.com/gorilla/mux"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/studio/view"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/domains"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/settings"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const maxCachedChats = 32

//go:embed assets
var assets embed.FS

type studio struct {
	agent    *agent.Agent
	settings *settings.Settings
	domains  *domains.Registry
	// chats has the transcripts that were read lately. One that is in it is never changed.
	chats *lru.Cache[string, *view.Chat]
}

// Register adds the studio's routes.
func Register(router *mux.Router, root *agent.Agent, saved *settings.Settings, registry *domains.Registry) {
	chats, _ := lru.New[string, *view.Chat](maxCachedChats) // The size is valid.
	s := &studio{root, saved, registry, chats}
	get := func(path string, handler http.Handler) {
		router.Handle(path, guarded(handler)).Methods(http.MethodGet, http.MethodHead)
	}
	get("/", page(s.home))
	get("/settings", page(s.settingsPage))
	get("/brand", page(s.brandPage))
	s.registerWorkspaces(get)
	get("/projects/{id}", page(s.project))
	get("/projects/{id}/{tab}", page(s.project))
	get("/studio/projects/{id}/events", web.Handler(s.events))
	get("/studio/projects/{id}/panels/{tab}", web.Handler(s.panelFragment))
	get("/studio/fonts/{name}", web.Handler((&fonts{provider: root.Provider}).serve))
	get("/studio/assets/{name}", web.Handler(asset))
}

func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// page is a handler whose error becomes a page too.
type page func(w http.ResponseWriter, r *http.Request) (templ.Component, error)

func (p page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if content, err := p(w, r); err != nil {
		fail(w, r, err)
	} else {
		templ.Handler(content).ServeHTTP(w, r)
	}
}

func fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() != nil {
		return
	}
	status, reason := web.Explain(r, err)
	web.SayWhenToRetry(w, err)
	guarded(templ.Handler(view.Failure(web.UserOf(r), http.StatusText(status), reason), templ.WithStatus(status))).ServeHTTP(w, r)
}

// WithErrorPages is for a handler that stands before the studio's: a person gets its error as a page, and a program as JSON.
func WithErrorPages(handle web.Handler) http.Handler {
	return web.Handler(func(w http.ResponseWriter, r *http.Request) error {
		err := handle(w, r)
		if err != nil && web.WantsPage(r) {
			fail(w, r, err)
			return nil
		}
		return err
	})
}

func asset(w http.ResponseWriter, r *http.Request) error {
	name := mux.Vars(r)["name"]
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		return refusal.New(http.StatusNotFound, "there is no such file")
	}
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	return nil
}
