package server

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/eve"
	"github.com/eveable/eveable/channels/studio"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

// maxPublicBodyBytes is all that someone who has not signed in can make us read.
const maxPublicBodyBytes = 16 << 10

// admit stands before the router: it says who is asking, or turns the request away.
func (s *Server) admit(next http.Handler) web.Handler {
	hosts, limited := localHosts(s.Addr), newLimiter(s.team.PerUser, s.auth.Accounts, next)
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.URL.Path == eve.HealthPath {
			next.ServeHTTP(w, r)
			return nil
		}
		if on, err := s.auth.Accounts.On(r.Context()); err != nil {
			return err
		} else if on {
			return s.admitAccount(w, r, limited)
		}
		if reason := whyNotLocal(r, hosts); reason != "" {
			return refusal.New(http.StatusUnauthorized, "without accounts, only local requests are admitted, and %s", reason)
		}
		return limited.serve(w, web.WithUser(r, web.User{Admin: true}))
	}
}

func (s *Server) admitAccount(w http.ResponseWriter, r *http.Request, limited *limiter) error {
	var by store.Credential
	var err error
	token, hasToken := web.Bearer(r)
	public := api.IsPublic(r.URL.Path) || studio.IsPublic(r.URL.Path) || slices.Contains(forClients, r.URL.Path)
	switch {
	case hasToken && !public:
		by, err = s.auth.Token(r.Context(), token)
	// Signing in is guarded too, or another site could sign a browser in to an account of its own.
	case web.FromAnotherSite(r, s.auth.Service.Scheme, "document"):
		return refusal.New(http.StatusForbidden, "this request comes from another site's page")
	case public:
		r.Body = http.MaxBytesReader(w, r.Body, maxPublicBodyBytes)
	default:
		by, err = s.auth.Login(r)
	}
	switch unknown := errors.Is(err, store.ErrNotFound); {
	case unknown && hasToken:
		return refusal.New(http.StatusUnauthorized, "the token is wrong, revoked or expired; make one at %s", s.URL+studio.AccountPath)
	case unknown && web.WantsPage(r):
		http.Redirect(w, r, studio.SignInPath+"?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
		return nil
	case unknown:
		return refusal.New(http.StatusUnauthorized, "sign in, or send a token from %s as Bearer; the terminal reads EVEABLE_API_TOKEN",
			s.URL+studio.AccountPath)
	case err != nil:
		return err
	case (public || !hasToken) && web.MayBeForm(r):
		return refusal.New(http.StatusForbidden, "without a token, send Content-Type: application/json or an Origin")
	}
	return limited.serve(w, web.WithCredential(r, by))
}

func localHosts(listening string) []string {
	_, port, _ := net.SplitHostPort(listening)
	hosts := []string{listening, "localhost:" + port}
	if port == "80" {
		hosts = append(hosts, strings.TrimSuffix(listening, ":80"), "localhost")
	}
	return hosts
}

var forwardingHeaders = []string{"Forwarded", "Via", "X-Real-Ip", "Cf-Connecting-Ip", "True-Client-Ip"}

func isForwarded(r *http.Request) bool {
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") || slices.Contains(forwardingHeaders, name) {
			return true
		}
	}
	return false
}

// whyNotLocal is empty only if a person or a program on this machine sent the request to us on purpose.
func whyNotLocal(r *http.Request, hosts []string) string {
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || !peer.Addr().IsLoopback() {
		return "this one comes from another machine"
	}
	if !slices.Contains(hosts, strings.ToLower(r.Host)) {
		return "this one names another host"
	}
	if isForwarded(r) {
		return "this one came through a proxy"
	}
	if web.FromAnotherSite(r, "http", "document") {
		return "this one comes from another site's page"
	}
	return ""
}
