package api

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

// IsPublic reports whether a path is open to someone who has not signed in.
func IsPublic(path string) bool {
	route, isAuth := strings.CutPrefix(path, Prefix+"/auth/")
	return isAuth && slices.Contains([]string{"setup", "login", "join", "openid/start", "openid/finish"}, route)
}

// User is an account.
type User struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Admin     bool      `json:"admin"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
}

func userOf(user store.User) User { return User{user.ID, user.Name, user.Admin, user.CreatedAt} }

// Account is the caller's own, with what it has used today and may use.
type Account struct {
	User   User              `json:"user"`
	Today  store.DailyUsage  `json:"today"`
	Limits config.UserLimits `json:"limits"`
}

type signIn struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

type signUp struct {
	Code     string `json:"code"`
	Name     string `json:"name,omitempty" doc:"Not needed with a link that resets a password."`
	Password string `json:"password"`
}

type passwordChange struct {
	Current  string `json:"current"`
	Password string `json:"password"`
}

type tokenRequest struct {
	Name string `json:"name"`
	Days int    `json:"days,omitempty" doc:"Without it, the token works until it is revoked."`
}

// NewToken has the only copy of a token's secret.
type NewToken struct {
	store.Credential
	Secret string `json:"secret"`
}

// CredentialList is the caller's browser logins and API tokens.
type CredentialList struct {
	Credentials []store.Credential `json:"credentials"`
	Current     string             `json:"current,omitempty" doc:"The id of the one that made this request."`
}

type credentialPath struct {
	ID string `path:"credentialId"`
}

type accountRoutes struct{ *web.Authenticator }

// AccountRoutes sign people in, and manage the caller's own account and everyone's.
func AccountRoutes(auth *web.Authenticator) []Route {
	a := accountRoutes{auth}
	entering := []Route{
		JSON("POST /auth/setup", "setUp", "Make the first admin with the set-up code, and sign in", a.setUp),
		JSON("POST /auth/login", "signIn", "Sign a browser in", func(call *Call, in Body[signIn]) (User, error) {
			user, err := a.Accounts.Verify(call.Context(), in.Body.Name, in.Body.Password, a.Peer(call.Request))
			return a.enter(call, user, err)
		}),
		JSON("POST /auth/join", "join", "Use an invitation or a password reset, and sign in", func(call *Call, in Body[signUp]) (User, error) {
			user, err := a.Accounts.Join(call.Context(), in.Body.Code, in.Body.Name, in.Body.Password)
			return a.enter(call, user, err)
		}),
	}
	own := []Route{
		JSON("POST /auth/logout", "signOut", "Revoke the login or token that makes this request", func(call *Call, _ None) (None, error) {
			by := web.CredentialOf(call.Request)
			a.SignOut(call.Writer)
			return None{}, a.Accounts.Revoke(call.Context(), by.User.ID, by.ID)
		}),
		JSON("GET /account", "getAccount", "Say who you are, and what you have used today", func(call *Call, _ None) (Account, error) {
			user := web.CredentialOf(call.Request).User
			today, err := call.Agent.Store.Usage().Daily(call.Context(), user.ID, time.Now())
			return Account{userOf(user), today, call.Agent.Config().Team.PerUser}, err
		}),
		JSON("PUT /account/password", "changePassword", "Change your password, and sign your other browsers out",
			func(call *Call, in Body[passwordChange]) (None, error) {
				return None{}, a.Accounts.ChangePassword(call.Context(), web.CredentialOf(call.Request), in.Body.Current, in.Body.Password,
					a.Peer(call.Request))
			}),
		JSON("GET /account/credentials", "listCredentials", "List your logins and tokens", func(call *Call, _ None) (CredentialList, error) {
			by := web.CredentialOf(call.Request)
			all, err := a.Accounts.Credentials(call.Context(), by.User.ID)
			return CredentialList{list(all), by.ID}, err
		}),
		JSON("POST /account/tokens", "createToken", "Make an API token", func(call *Call, in Body[tokenRequest]) (token NewToken, err error) {
			token.Credential, token.Secret, err = a.Accounts.NewToken(call.Context(), web.CredentialOf(call.Request).User, in.Body.Name,
				in.Body.Days)
			return token, err
		}),
		JSON("DELETE /account/credentials/{credentialId}", "revokeCredential", "Revoke one of your logins or tokens",
			func(call *Call, in credentialPath) (None, error) {
				return None{}, a.Accounts.Revoke(call.Context(), web.UserOf(call.Request).ID, in.ID)
			}),
	}
	return slices.Concat(a.needing(false, entering), a.needing(true, own), a.needing(true, a.userRoutes()))
}

// needing refuses routes while accounts are off or, if they act for one, while there is none.
func (a accountRoutes) needing(anAccount bool, routes []Route) []Route {
	for i, route := range routes {
		routes[i].guards = append(route.guards, func(call *Call) error {
			if on, err := a.Accounts.On(call.Context()); err != nil {
				return err
			} else if !on {
				return refusal.New(http.StatusConflict, "accounts are off; start the service with EVEABLE_ACCOUNTS=true")
			} else if anAccount && web.UserOf(call.Request).ID == "" {
				return refusal.New(http.StatusConflict, "there is no account yet; make the first admin at %s", a.Service)
			}
			return nil
		})
	}
	return routes
}

func (a accountRoutes) setUp(call *Call, in Body[signUp]) (User, error) {
	admin, err := a.Accounts.SetUp(call.Context(), in.Body.Code, in.Body.Name, in.Body.Password, a.Peer(call.Request))
	if err == nil {
		err = call.Agent.Inherit(call.Context(), admin.ID)
	}
	return a.enter(call, admin, err)
}

// enter signs in a user who was found without an error.
func (a accountRoutes) enter(call *Call, user store.User, err error) (User, error) {
	if err != nil {
		return User{}, err
	}
	return userOf(user), a.SignIn(call.Writer, call.Request, user)
}
