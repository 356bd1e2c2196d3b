package studio

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"
	"github.com/gorilla/mux"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/preview"
	"github.com/eveable/eveable/channels/studio/view"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/store"
)

// ClientPreviewPath sends the holder of a client link into the preview.
const ClientPreviewPath = api.ClientPagePath + "/preview"

type sharingPages struct {
	store    *store.Store
	previews *preview.Channel
	local    bool
}

// RegisterSharing adds the Share dialog's content, the list of comments, and the page that a client link opens.
// Local says that no other machine can reach the service's address.
func RegisterSharing(router *mux.Router, root *agent.Agent, previews *preview.Channel, local bool) {
	s := sharingPages{root.Store, previews, local}
	for path, handler := range map[string]http.Handler{
		"/studio/projects/{id}/share":    fragment(s.share),
		"/studio/projects/{id}/comments": fragment(s.comments),
		api.ClientPagePath:               forClient(s.clientPage),
		ClientPreviewPath:                forClient(s.clientPreview),
	} {
		router.Handle(path, guarded(handler)).Methods(http.MethodGet, http.MethodHead)
	}
}

// fragment serves a part of a page to a script, which gets any error as JSON.
func fragment(render func(*http.Request) (templ.Component, error)) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		content, err := render(r)
		if err == nil {
			templ.Handler(content).ServeHTTP(w, r)
		}
		return err
	}
}

func (s sharingPages) share(r *http.Request) (templ.Component, error) {
	ctx := r.Context()
	found, err := web.Session(r, s.store, mux.Vars(r)["id"])
	if err != nil {
		return nil, err
	}
	shown := view.Share{ID: found.ID, User: web.UserOf(r), Local: s.local}
	var membersErr, linksErr error
	shown.Members, membersErr = s.store.Members().List(ctx, found.ID)
	shown.Links, linksErr = s.store.ClientLinks().List(ctx, found.ID)
	shown.Owner, err = s.store.Users().Find(ctx, found.Owner)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return view.ShareContent(shown), errors.Join(err, membersErr, linksErr)
}

func (s sharingPages) comments(r *http.Request) (templ.Component, error) {
	found, err := web.Session(r, s.store, mux.Vars(r)["id"])
	if err != nil {
		return nil, err
	}
	all, err := s.store.Comments(found.ID).List(r.Context(), "")
	return view.TeamComments(found.ID, found.Role, all), err
}

// forClient answers a failure with a page that leads nowhere, since a client has no projects and cannot sign in.
func forClient(handle web.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Robots-Tag", "noindex")
		if err := handle(w, r); err != nil && r.Context().Err() == nil {
			status, reason := web.Explain(r, err)
			templ.Handler(view.ClientFailure(reason), templ.WithStatus(status)).ServeHTTP(w, r)
		}
	}
}

func (s sharingPages) clientPage(w http.ResponseWriter, r *http.Request) error {
	client, err := sharing.Open(r.Context(), s.store, r.FormValue("code"))
	if err != nil {
		return err
	}
	shown := view.Client{Title: client.Of.Title, Code: r.FormValue("code"), PreviewURL: s.previews.URL(client.Of)}
	shown.Version, err = client.Version(r.Context())
	if err != nil {
		return err
	}
	shown.Comments, err = client.Comments(r.Context())
	if err != nil {
		return err
	}
	w.Header().Set("Content-Security-Policy", policy+"; frame-src 'self' "+shown.PreviewURL)
	templ.Handler(view.ClientPage(shown)).ServeHTTP(w, r)
	return nil
}

func (s sharingPages) clientPreview(w http.ResponseWriter, r *http.Request) error {
	client, err := sharing.Open(r.Context(), s.store, r.FormValue("code"))
	if err != nil {
		return err
	}
	address, err := s.previews.ClientEntrance(r.Context(), client.Link, client.Of, r.FormValue("to"))
	if err == nil {
		http.Redirect(w, r, address, http.StatusSeeOther)
	}
	return err
}
