// Package openid asks an OpenID Connect provider who someone is, by the code flow with PKCE.
package openid

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/refusal"
)

// CallbackPath is the page to which the provider sends a browser back.
const CallbackPath = "/sign-in/callback"

const (
	requestTimeout = 15 * time.Second
	maxReasonBytes = 200
	google         = "https://accounts.google.com"
)

// Attempt holds the secrets of one sign-in, which the browser that began it keeps.
type Attempt struct{ State, Nonce, Verifier string }

// Reply is what the provider put in the callback's address.
type Reply struct {
	State       string `json:"state,omitempty"`
	Code        string `json:"code,omitempty"`
	Error       string `json:"error,omitempty"`
	Description string `json:"errorDescription,omitempty"`
}

// Person is who the provider says that someone is. Only Issuer and Subject identify them.
type Person struct {
	Issuer, Subject string
	Email, Username string
	// Verified says that the provider vouches for Email, and Listed that its domain also earns an account.
	Verified, Listed bool
}

// Provider is safe for concurrent use. It is first asked when someone signs in, so one that is down holds nothing else up.
type Provider struct {
	config.OpenID
	callback string
	client   *http.Client

	mu    sync.Mutex
	found *oidc.Provider
}

// New gives nil if no provider is set. Origin is the service's.
func New(settings config.OpenID, origin string) *Provider {
	if settings.Issuer == "" {
		return nil
	}
	return &Provider{OpenID: settings, callback: origin + CallbackPath, client: &http.Client{Timeout: requestTimeout}}
}

// Check reads the provider's description of itself.
func (p *Provider) Check(ctx context.Context) error {
	_, err := p.discover(ctx)
	return err
}

func (p *Provider) discover(ctx context.Context) (found *oidc.Provider, err error) {
	p.mu.Lock()
	found = p.found
	p.mu.Unlock()
	if found != nil {
		return found, nil
	}
	ctx = oidc.ClientContext(ctx, p.client)
	found, err = oidc.NewProvider(ctx, p.Issuer)
	other, differs := errors.AsType[*oidc.IssuerMismatchError](err)
	if differs && strings.TrimSuffix(other.Discovered, "/") == strings.TrimSuffix(p.Issuer, "/") {
		found, err = oidc.NewProvider(ctx, other.Discovered)
	}
	if err != nil {
		return nil, errs.While("reading the description of "+p.Issuer, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.found = found
	return found, nil
}

func (p *Provider) flow(found *oidc.Provider) *oauth2.Config {
	endpoint := found.Endpoint()
	if p.ClientSecret == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: endpoint, RedirectURL: p.callback,
		Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}
}

// Begin gives the address at which someone signs in.
func (p *Provider) Begin(ctx context.Context) (Attempt, string, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return Attempt{}, "", p.trouble(ctx, "could not be reached", err)
	}
	attempt := Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return attempt, p.flow(found).AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

// ErrOtherAttempt means that a reply is not to the sign-in that this browser began last.
var ErrOtherAttempt = refusal.New(http.StatusBadRequest, "this sign-in has expired, or was begun in another tab or browser; begin again")

// Finish exchanges the reply's code, and verifies what it gets.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, reply Reply) (Person, error) {
	if attempt.State == "" || reply.State != attempt.State {
		return Person{}, ErrOtherAttempt
	} else if reply.Error != "" || reply.Code == "" {
		reason := clip.Head(cmp.Or(reply.Description, reply.Error, "it sent no code"), maxReasonBytes)
		return Person{}, refusal.New(http.StatusForbidden, "%s did not sign you in: %s", p.Name, reason)
	}
	found, err := p.discover(ctx)
	if err != nil {
		return Person{}, p.trouble(ctx, "could not be reached", err)
	}
	ctx = oidc.ClientContext(ctx, p.client)
	token, err := p.flow(found).Exchange(ctx, reply.Code, oauth2.VerifierOption(attempt.Verifier))
	switch refused, _ := errors.AsType[*oauth2.RetrieveError](err); {
	case refused != nil && refused.ErrorCode == "invalid_grant":
		return Person{}, ErrOtherAttempt
	case refused != nil && refused.ErrorCode == "invalid_client":
		return Person{}, p.trouble(ctx, "does not accept Eveable's client id and secret", err)
	case err != nil:
		return Person{}, p.trouble(ctx, "did not finish the sign-in", err)
	}
	person, err := p.identify(ctx, found, token, attempt.Nonce)
	if err != nil {
		return Person{}, p.trouble(ctx, "gave an answer that could not be verified", err)
	}
	return person, nil
}

// trouble keeps the cause, which may name an inner address, from someone who has not signed in.
func (p *Provider) trouble(ctx context.Context, what string, cause error) error {
	slog.WarnContext(ctx, "a sign-in by OpenID Connect failed", "error", cause)
	return refusal.New(http.StatusBadGateway, "%s %s; an admin finds the cause in the service's log", p.Name, what)
}

type claims struct {
	Email    string `json:"email"`
	Verified any    `json:"email_verified"` // Some providers send it as a string.
	Username string `json:"preferred_username"`
	Party    string `json:"azp"`
	// Workspace is missing from a private Google account, which can outlast its owner's address at a company.
	Workspace string `json:"hd"`
}

func (p *Provider) identify(ctx context.Context, found *oidc.Provider, token *oauth2.Token, nonce string) (Person, error) {
	raw, _ := token.Extra("id_token").(string)
	identity, err := found.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	var said claims
	if err == nil {
		err = identity.Claims(&said)
	}
	switch {
	case err != nil:
		return Person{}, errs.While("verifying the ID token", err)
	case identity.Nonce != nonce:
		return Person{}, errors.New("the ID token is of another sign-in")
	case identity.Subject == "" || said.Party != "" && said.Party != p.ClientID:
		return Person{}, errors.New("the ID token names no subject, or is another client's")
	}
	if (said.Email == "" || said.Verified == nil) && found.UserInfoEndpoint() != "" {
		said, err = withUserInfo(ctx, found, token, identity.Subject, said)
		if err != nil {
			return Person{}, err
		}
	}
	issuer := identity.Issuer
	if "https://"+issuer == google { // Google writes its name in both ways.
		issuer = google
	}
	person := Person{Issuer: issuer, Subject: identity.Subject, Email: said.Email, Username: said.Username}
	person.Verified = said.Email != "" && fmt.Sprint(said.Verified) == "true"
	person.Listed = person.Verified && p.lists(said.Email) && (issuer != google || said.Workspace != "")
	return person, nil
}

// withUserInfo takes an address and whether it is verified from one place, never one from each.
func withUserInfo(ctx context.Context, found *oidc.Provider, token *oauth2.Token, subject string, said claims) (claims, error) {
	var more claims
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err == nil {
		err = info.Claims(&more)
	}
	if err != nil {
		return said, errs.While("reading the user's details", err)
	} else if info.Subject != subject {
		return said, errors.New("the user's details are someone else's")
	} else if more.Email != "" {
		said.Email, said.Verified = more.Email, more.Verified
	}
	said.Username = cmp.Or(said.Username, more.Username)
	return said, nil
}

// lists compares lengths too, since some letters outside ASCII fold to ones inside it.
func (p *Provider) lists(email string) bool {
	_, domain, _ := strings.Cut(email, "@")
	for _, listed := range p.Domains {
		if len(domain) == len(listed) && strings.EqualFold(domain, listed) {
			return true
		}
	}
	return false
}
