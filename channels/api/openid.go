package api

import (
	"encoding/base64"
	"net/http"
	"slices"
	"time"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/account"
	"github.com/eveable/eveable/internal/openid"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

const (
	errandCookie   = "eveable-openid"
	errandLifetime = 15 * time.Minute
)

// Departure is where to send the browser.
type Departure struct {
	URL string `json:"url"`
}

// Arrival is who signed in, and the next that the sign-in was begun with.
type Arrival struct {
	User User   `json:"user"`
	Next string `json:"next"`
}

type openIDStart struct {
	Code string `json:"code,omitempty" doc:"An invitation's, for someone who has no account."`
	Next string `json:"next,omitempty" doc:"Given back at the end."`
}

type identityLink struct {
	Password string `json:"password"`
}

// errand is a sign-in while the browser is at the provider. It travels sealed in a cookie, so that any node can finish it.
type errand struct {
	openid.Attempt
	Invitation, Next string
	// Login is the one whose account is being linked, if any is.
	Login   string
	Expires time.Time
}

type openIDRoutes struct {
	accountRoutes
	provider *openid.Provider
}

// OpenIDRoutes sign people in through a provider, which is nil if there is none.
func OpenIDRoutes(auth *web.Authenticator, provider *openid.Provider) []Route {
	o := openIDRoutes{accountRoutes{auth}, provider}
	entering := []Route{
		JSON("POST /auth/openid/start", "startOpenID", "Begin a browser's sign-in through the OpenID Connect provider", o.start),
		JSON("POST /auth/openid/finish", "finishOpenID", "End it, with what the provider sent back", o.finish),
	}
	own := []Route{
		JSON("GET /account/identity", "getIdentity", "Say how you can sign in", func(call *Call, _ None) (account.SignIns, error) {
			return o.Accounts.Identities().Of(call.Context(), web.UserOf(call.Request).ID)
		}),
		JSON("POST /account/identity", "linkIdentity", "Begin to link your account to the provider", o.link),
		JSON("DELETE /account/identity", "unlinkIdentity", "Unlink it", func(call *Call, _ None) (None, error) {
			return None{}, o.Accounts.Identities().Unlink(call.Context(), web.UserOf(call.Request).ID)
		}),
	}
	return slices.Concat(o.needing(false, entering), o.needing(true, own))
}

var errNoProvider = refusal.New(http.StatusConflict, "this server has no single sign-on; EVEABLE_OIDC_ISSUER names a provider")

func (o openIDRoutes) start(call *Call, in Body[openIDStart]) (Departure, error) {
	const maxNextBytes = 400 // A cookie is small.
	if in.Body.Code != "" {
		if _, err := o.Accounts.Identities().Invitation(call.Context(), in.Body.Code); err != nil {
			return Departure{}, err
		}
	}
	if len(in.Body.Next) > maxNextBytes {
		in.Body.Next = ""
	}
	return o.depart(call, errand{Invitation: in.Body.Code, Next: in.Body.Next})
}

func (o openIDRoutes) link(call *Call, in Body[identityLink]) (Departure, error) {
	by := web.CredentialOf(call.Request)
	if err := o.Accounts.Identities().MayLink(call.Context(), by, in.Body.Password, o.Peer(call.Request)); err != nil {
		return Departure{}, err
	}
	return o.depart(call, errand{Login: by.ID, Next: "/account"})
}

func (o openIDRoutes) depart(call *Call, begun errand) (to Departure, err error) {
	if o.provider == nil {
		return to, errNoProvider
	}
	begun.Attempt, to.URL, err = o.provider.Begin(call.Context())
	if err != nil {
		return to, err
	}
	begun.Expires = o.Accounts.Now().Add(errandLifetime)
	sealed, err := call.Agent.Vault.Seal(errandCookie, begun)
	cookie := web.Cookie(o.Service, errandCookie)
	cookie.Value, cookie.MaxAge = base64.RawURLEncoding.EncodeToString(sealed), int(errandLifetime.Seconds())
	http.SetCookie(call.Writer, cookie)
	return to, err
}

// takeErrand spends the cookie, unless the reply is to another attempt, which must not end this one.
func (o openIDRoutes) takeErrand(call *Call, state string) (begun errand, _ error) {
	cookie := web.Cookie(o.Service, errandCookie)
	held := call.Request.CookiesNamed(cookie.Name)
	if len(held) != 1 {
		return begun, openid.ErrOtherAttempt
	}
	sealed, err := base64.RawURLEncoding.DecodeString(held[0].Value)
	if err != nil || call.Agent.Vault.Open(errandCookie, sealed, &begun) != nil || o.Accounts.Now().After(begun.Expires) ||
		!account.Same(state, begun.State) {
		return begun, openid.ErrOtherAttempt
	}
	cookie.MaxAge = -1
	http.SetCookie(call.Writer, cookie)
	return begun, nil
}

func (o openIDRoutes) finish(call *Call, in Body[openid.Reply]) (Arrival, error) {
	if o.provider == nil {
		return Arrival{}, errNoProvider
	}
	begun, err := o.takeErrand(call, in.Body.State)
	if err != nil {
		return Arrival{}, err
	}
	var login store.Credential
	if begun.Login != "" {
		login, err = o.Login(call.Request)
		if err != nil || login.ID != begun.Login {
			return Arrival{}, refusal.New(http.StatusForbidden, "you were signed out meanwhile, so nothing was linked")
		}
	}
	person, err := o.provider.Finish(call.Context(), begun.Attempt, in.Body)
	if err != nil {
		return Arrival{}, err
	} else if begun.Login != "" {
		return Arrival{userOf(login.User), begun.Next}, o.Accounts.Identities().Link(call.Context(), login.ID, person)
	}
	found, err := o.Accounts.Identities().Enter(call.Context(), person, begun.Invitation)
	user, err := o.enter(call, found, err)
	return Arrival{user, begun.Next}, err
}
