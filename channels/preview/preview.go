// Package preview serves each preview, and each hosted app, on an origin of its own, so that its code can reach nothing of ours.
package preview

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/sandbox/apps"
)

// Channel knows the previews' addresses and answers at them.
type Channel struct {
	Store *store.Store
	// Service is the service's own origin, whose scheme and port previews share.
	Service *url.URL
	Domain  string
	// Ports gives each preview a port on localhost in place of a name.
	Ports bool
	// Transport leads to a session's running app.
	Transport func(sessionID string) http.RoundTripper
	// HostingDomain is as in config.Config.
	HostingDomain string
	// Hosted leads to the hosted app with a name, or gives store.ErrNotFound.
	Hosted func(ctx context.Context, name string) (http.RoundTripper, error)

	// Door says, with accounts, who a visitor to a preview is.
	Door *web.Door

	ports ports
}

// URL is a session's preview origin.
func (c *Channel) URL(of store.Session) string {
	if c.Ports {
		address, err := c.ports.serve(of.PreviewName, c.guarded(of.PreviewName))
		if err == nil {
			return address
		}
		slog.Error("a preview got no port of its own", "session", of.ID, "error", err)
	}
	host := of.PreviewName + "." + c.Domain
	if port := c.Service.Port(); port != "" {
		host = net.JoinHostPort(host, port)
	}
	return c.Service.Scheme + "://" + host
}

// Reopen listens again at the ports of recent previews, so that their addresses outlast a restart.
func (c *Channel) Reopen(ctx context.Context) error {
	if !c.Ports {
		return nil
	}
	sessions, err := c.Store.Sessions(ctx, "")
	for _, found := range sessions[:min(len(sessions), reopenedPorts)] {
		c.URL(found)
	}
	return err
}

// Close stops listening at the previews' ports.
func (c *Channel) Close() error { return c.ports.close() }

// Intercept answers every request for a host under the preview or the hosting domain. The service never sees those.
func (c *Channel) Intercept(service http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		name, isPreview := strings.CutSuffix(host, "."+c.Domain)
		hostedName, isHosted := strings.CutSuffix(host, "."+c.hostingOrigin().Hostname())
		switch {
		case !isPreview && !isHosted, host == strings.ToLower(c.Service.Hostname()):
			service.ServeHTTP(w, r)
		case isHosted && (isHostedName(hostedName) || !isPreview):
			c.serveHosted(w, r, hostedName)
		default:
			c.guarded(name).ServeHTTP(w, r)
		}
	})
}

func (c *Channel) proxy(sessionID string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proxy := httputil.ReverseProxy{
			Transport: c.Transport(sessionID), FlushInterval: -1, ErrorHandler: unavailable,
			Rewrite: func(r *httputil.ProxyRequest) {
				r.Out.URL.Scheme, r.Out.URL.Host = "http", r.In.Host
				r.SetXForwarded()
				r.Out.Header.Set("X-Forwarded-Proto", c.Service.Scheme)
			},
			ModifyResponse: func(response *http.Response) error {
				confine(response.Header)
				response.Header.Set("X-Robots-Tag", "noindex")
				// Without accounts, the name in the address is the preview's only lock, so it must not travel to other sites.
				response.Header.Set("Referrer-Policy", "same-origin")
				return nil
			},
		}
		proxy.ServeHTTP(w, r)
	})
}

// confine keeps an app's responses from reaching beyond its own origin.
func confine(header http.Header) {
	// Both act on the whole parent domain.
	header.Del("Clear-Site-Data")
	header.Del("Strict-Transport-Security")
	for i, cookie := range header["Set-Cookie"] {
		var kept []string
		for j, attribute := range strings.Split(cookie, ";") {
			if name, _, _ := strings.Cut(attribute, "="); j == 0 || !strings.EqualFold(strings.TrimSpace(name), "domain") {
				kept = append(kept, attribute)
			}
		}
		header["Set-Cookie"][i] = strings.Join(kept, ";")
	}
}

func unavailable(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Set("Cache-Control", "no-store")
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, apps.ErrNoPreview) {
		http.Error(w, "There is no preview at this address.", http.StatusNotFound)
		return
	}
	if r.Context().Err() == nil {
		slog.WarnContext(r.Context(), "a preview did not answer", "error", err)
	}
	http.Error(w, "The preview is not answering. Reload to try again.", http.StatusBadGateway)
}
