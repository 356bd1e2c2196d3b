package studio

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/gorilla/mux"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/preview"
	"github.com/eveable/eveable/channels/studio/view"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/openid"
	"github.com/eveable/eveable/internal/refusal"
)

// The pages that the service points people to.
const (
	SignInPath  = "/sign-in"
	AccountPath = "/account"
)

// IsPublic reports whether a path is open to someone who has not signed in.
func IsPublic(path string) bool {
	return path == SignInPath || path == api.JoinPath || path == openid.CallbackPath || strings.HasPrefix(path, "/studio/assets/")
}

var errNoAccounts = refusal.New(http.StatusNotFound, "accounts are off; start the service with EVEABLE_ACCOUNTS=true")

type accountPages struct {
	agent    *agent.Agent
	auth     *web.Authenticator
	previews *preview.Channel
}

// RegisterAccounts adds the pages about accounts, and the ways into a preview.
func RegisterAccounts(router *mux.Router, root *agent.Agent, auth *web.Authenticator, previews *preview.Channel) {
	a := accountPages{root, auth, previews}
	get := func(path string, handler http.Handler) {
		router.Handle(path, guarded(handler)).Methods(http.MethodGet, http.MethodHead)
	}
	get(SignInPath, page(a.signIn))
	get(openid.CallbackPath, templ.Handler(view.CallbackPage()))
	get(api.JoinPath, page(a.join))
	get(AccountPath, page(a.account))
	get("/users", page(a.users))
	get("/studio/projects/{id}/preview", a.toPreview(func(r *http.Request) (string, error) { return mux.Vars(r)["id"], nil }))
	get(preview.SignInPath+"{previewName}", a.toPreview(func(r *http.Request) (string, error) {
		found, err := root.Store.Sessions().ByPreview(r.Context(), mux.Vars(r)["previewName"])
		return found.ID, web.OrNoSession(err)
	}))
}

// provider is empty if there is no single sign-on.
func (a accountPages) provider() string {
	if settings := a.agent.Config().Team.OpenID; settings.Issuer != "" {
		return settings.Name
	}
	return ""
}

func (a accountPages) signIn(_ http.ResponseWriter, r *http.Request) (templ.Component, error) {
	if on, err := a.auth.Accounts.On(r.Context()); err != nil {
		return nil, err
	} else if !on {
		return nil, errNoAccounts
	}
	exist, err := a.auth.Accounts.Exist(r.Context())
	if !exist {
		return view.SetupPage(), err
	}
	return view.SignInPage(a.provider()), nil
}

func (a accountPages) join(_ http.ResponseWriter, r *http.Request) (templ.Component, error) {
	invitation, err := a.auth.Accounts.Invitation(r.Context(), r.FormValue("code"))
	return view.JoinPage(invitation, r.FormValue("code"), a.provider()), err
}

func (a accountPages) account(_ http.ResponseWriter, r *http.Request) (_ templ.Component, err error) {
	own := view.Account{User: web.UserOf(r), Current: web.CredentialOf(r).ID, Limits: a.agent.Config().Team.PerUser}
	if own.User.ID == "" {
		return nil, errNoAccounts
	}
	own.Today, err = a.agent.Store.Usage().Daily(r.Context(), own.User.ID, time.Now())
	if err != nil {
		return nil, err
	}
	own.Provider = a.provider()
	own.SignIns, err = a.auth.Accounts.Identities().Of(r.Context(), own.User.ID)
	if err != nil {
		return nil, err
	}
	own.Credentials, err = a.auth.Accounts.Credentials(r.Context(), own.User.ID)
	return view.AccountPage(own), err
}

func (a accountPages) users(_ http.ResponseWriter, r *http.Request) (templ.Component, error) {
	user := web.UserOf(r)
	if !user.Admin {
		return nil, refusal.New(http.StatusForbidden, "only an admin may see the users")
	} else if user.ID == "" {
		return nil, errNoAccounts
	}
	users, err := a.auth.Accounts.Users(r.Context())
	if err != nil {
		return nil, err
	}
	invitations, invitationsErr := a.auth.Accounts.Invitations(r.Context())
	sessions, sessionsErr := web.Sessions(r, a.agent.Store)
	workspaces, err := a.agent.Store.Workspaces().List(r.Context(), "")
	owners, ownersErr := web.OwnersFor(r, a.agent.Store)
	left := view.Estates(owners, workspaces, sessions)
	return view.UsersPage(user, users, invitations, left), errors.Join(invitationsErr, sessionsErr, ownersErr, err)
}

// toPreview sends the browser into a session's preview, if the sender may see it.
func (a accountPages) toPreview(sessionID func(*http.Request) (string, error)) http.HandlerFunc {
	entrance := func(r *http.Request) (string, error) {
		id, err := sessionID(r)
		if err != nil {
			return "", err
		}
		found, err := web.Session(r, a.agent.Store, id)
		if err != nil {
			return "", err
		}
		return a.previews.Entrance(r, found, r.FormValue("to"))
	}
	return func(w http.ResponseWriter, r *http.Request) {
		address, err := entrance(r)
		if err != nil {
			fail(w, r, err)
			return
		}
		http.Redirect(w, r, address, http.StatusSeeOther)
	}
}
