package preview

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/sandbox/apps"
)

// hostingOrigin is what a hosted app's name is put in front of. A bare domain takes the service's scheme and port.
func (c *Channel) hostingOrigin() *url.URL {
	if scheme, host, ok := strings.Cut(c.HostingDomain, "://"); ok {
		return &url.URL{Scheme: scheme, Host: host}
	}
	origin := &url.URL{Scheme: c.Service.Scheme, Host: c.HostingDomain}
	if port := c.Service.Port(); port != "" {
		origin.Host = net.JoinHostPort(origin.Host, port)
	}
	return origin
}

// HostedURL is the origin of the hosted app with a name.
func (c *Channel) HostedURL(name string) string {
	origin := c.hostingOrigin()
	return origin.Scheme + "://" + name + "." + origin.Host
}

// isHostedName tells the two kinds of name apart even under one domain: a preview's has no hyphen.
func isHostedName(name string) bool {
	return strings.Contains(name, "-") && !strings.Contains(name, ".")
}

// serveHosted adds nothing to a page and hides nothing from search engines, since this is the published app.
func (c *Channel) serveHosted(w http.ResponseWriter, r *http.Request, name string) {
	transport, err := c.Hosted(r.Context(), name)
	if err != nil {
		hostedUnavailable(w, r, err)
		return
	}
	proxy := httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorHandler: hostedUnavailable,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", r.In.Host
			r.SetXForwarded()
			r.Out.Header.Set("X-Forwarded-Proto", c.hostingOrigin().Scheme)
			// Otherwise all who come through a reverse proxy would share one rate limit.
			r.Out.Header.Set("X-Forwarded-For", c.Door.Visitor(r.In).String())
		},
		ModifyResponse: func(response *http.Response) error {
			confine(response.Header)
			return nil
		},
	}
	proxy.ServeHTTP(w, r)
}

func hostedUnavailable(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Set("Cache-Control", "no-store")
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, apps.ErrNoPreview) {
		http.Error(w, "Nothing is published at this address.", http.StatusNotFound)
		return
	}
	if r.Context().Err() == nil {
		slog.WarnContext(r.Context(), "a hosted app did not answer", "host", r.Host, "error", err)
	}
	http.Error(w, "This site is not answering. Reload to try again.", http.StatusBadGateway)
}
