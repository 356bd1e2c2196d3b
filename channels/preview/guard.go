package preview

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/account"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/store"
)

const (
	// SignInPath is where the service sends a preview's owner back with a ticket. The preview's name follows it.
	SignInPath = "/studio/previews/"

	entrancePath = "/__eveable/enter"
	stayCookie   = "eveable-preview"
	// A client's is apart, so that an owner who tries their own link, and then revokes it, stays in.
	clientCookie = "eveable-client"
)

// Entrance is the address that takes the sender's browser to a path in a preview. The caller has checked that they may see it.
func (c *Channel) Entrance(r *http.Request, of store.Session, path string) (string, error) {
	return c.entrance(web.CredentialOf(r).ID, of, path)
}

// ClientEntrance is Entrance for whoever has one of the session's client links.
func (c *Channel) ClientEntrance(ctx context.Context, link store.ClientLink, of store.Session, path string) (string, error) {
	if on, err := c.Auth.Accounts.On(ctx); !on {
		return c.URL(of) + rooted(path), err
	}
	return c.entrance(link.ID, of, path)
}

// entrance takes the id of a credential or of a client link.
func (c *Channel) entrance(holder string, of store.Session, path string) (string, error) {
	if holder == "" {
		return c.URL(of) + rooted(path), nil
	}
	ticket, err := c.Auth.Accounts.Passes.Issue(account.Ticket, of.PreviewName, holder)
	return c.URL(of) + entrancePath + "?" + url.Values{"ticket": {ticket}, "to": {path}}.Encode(), err
}

// rooted makes a path that, put after an origin, cannot change it.
func rooted(path string) string { return "/" + strings.TrimLeft(path, `/\`) }

// guarded serves the preview with a name: with accounts, only to those who may see it. Others cannot tell that it exists.
func (c *Channel) guarded(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		on, err := c.Auth.Accounts.On(r.Context())
		var found store.Session
		if err == nil {
			found, err = c.Store.Sessions().ByPreview(r.Context(), name)
		}
		if err == nil && on {
			err = c.serveAdmitted(w, r, found)
		} else if err == nil {
			c.proxies().preview.serve(w, r, c.Transport(found.ID))
		}
		if on && errors.Is(err, store.ErrNotFound) && isOwnTab(r) {
			c.offerSignIn(w, r, name)
		} else if err != nil {
			previewUnavailable(w, r, err)
		}
	}
}

// serveAdmitted gives store.ErrNotFound for anyone but the owner, admins, members and clients with a link.
func (c *Channel) serveAdmitted(w http.ResponseWriter, r *http.Request, found store.Session) error {
	origin, err := url.Parse(c.URL(found))
	if err != nil {
		return err
	}
	door := door{c, found, origin}
	if r.URL.Path == entrancePath {
		return door.enter(w, r)
	}
	if err := door.check(r.Context(), r); err != nil {
		return err
	}
	ctx, done := sharing.While(r.Context(), c.Store, func(ctx context.Context) error { return door.check(ctx, r) })
	defer done()
	inward := r.Clone(ctx)
	if _, ours := ownToken(r); ours {
		inward.Header.Del("Authorization")
	}
	dropCookie(inward.Header, door.cookie(stayCookie).Name)
	dropCookie(inward.Header, door.cookie(clientCookie).Name)
	c.proxies().preview.serve(private{w}, inward, c.Transport(found.ID))
	return nil
}

// ownToken tells our tokens from any that the app uses.
func ownToken(r *http.Request) (string, bool) {
	token, ok := web.Bearer(r)
	return token, ok && strings.HasPrefix(token, account.TokenPrefix)
}

func isOwnTab(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") && r.Header.Get("Sec-Fetch-Dest") != "iframe"
}

// offerSignIn is a 404 that sends a browser round by the studio, so that a plain link works for the preview's owner.
func (c *Channel) offerSignIn(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Cache-Control", "no-store")
	if r.URL.Path == entrancePath {
		noCookies.write(w)
		return
	}
	studio := c.Directory.Service.String() + SignInPath + url.PathEscape(name) + "?" + url.Values{"to": {r.URL.RequestURI()}}.Encode()
	w.Header().Set("Refresh", "0; url="+studio)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusNotFound)
	fmt.Fprintf(w, `<a href="%s">Sign in to see your previews.</a>`, html.EscapeString(studio))
}

// dropCookie leaves the others byte for byte, since the app may take what Go's parser would not.
func dropCookie(header http.Header, name string) {
	kept := slices.DeleteFunc(strings.Split(strings.Join(header.Values("Cookie"), "; "), ";"), func(pair string) bool {
		return strings.HasPrefix(strings.TrimSpace(pair), name+"=")
	})
	header.Del("Cookie")
	if rest := strings.TrimSpace(strings.Join(kept, ";")); rest != "" {
		header.Set("Cookie", rest)
	}
}

// private keeps a cache in front of us from handing the owner's pages to others. Next.js marks static ones as shareable.
type private struct{ http.ResponseWriter }

func (w private) WriteHeader(status int) {
	w.Header().Add("Cache-Control", "private")
	w.ResponseWriter.WriteHeader(status)
}

func (w private) Unwrap() http.ResponseWriter { return w.ResponseWriter }
