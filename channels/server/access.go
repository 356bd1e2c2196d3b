package server

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/eveable/eveable/channels/eve"
	"github.com/eveable/eveable/channels/web"
)

// localOnly admits a request only if a person or a program on this machine sent it to us on purpose.
func localOnly(listening net.Addr, next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(listening.String())
	hosts := []string{listening.String(), "localhost:" + port}
	if port == "80" {
		hosts = append(hosts, strings.TrimSuffix(listening.String(), ":80"), "localhost")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reason := whyNotLocal(r, hosts); reason != "" && r.URL.Path != eve.HealthPath {
			w.Header().Set("WWW-Authenticate", "Bearer")
			web.Respond(w, http.StatusUnauthorized, web.ErrorBody{Code: "unauthorized", Error: "without accounts, only local requests are admitted, and " + reason})
			return
		}
		next.ServeHTTP(w, web.WithUser(r, web.User{Admin: true}))
	})
}

func whyNotLocal(r *http.Request, hosts []string) string {
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || !peer.Addr().IsLoopback() {
		return "this one comes from another machine"
	}
	if !slices.Contains(hosts, strings.ToLower(r.Host)) {
		return "this one names another host"
	}
	for name := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") || slices.Contains([]string{"Forwarded", "Via", "X-Real-Ip", "Cf-Connecting-Ip", "True-Client-Ip"}, name) {
			return "this one came through a proxy"
		}
	}
	if origins := r.Header["Origin"]; len(origins) > 0 && !slices.Equal(origins, []string{"http://" + strings.ToLower(r.Host)}) {
		return "this one comes from another site's page"
	}
	// A page can also make a browser fetch without an Origin, as an image or a frame. Only following a link is fine.
	if site := r.Header.Get("Sec-Fetch-Site"); (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document" {
		return "this one comes from another site's page"
	}
	return ""
}
