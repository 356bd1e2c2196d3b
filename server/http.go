package server

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/mux"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/eve"
	"github.com/eveable/eveable/channels/studio"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/model/endpoint"
	"github.com/eveable/eveable/internal/openid"
	"github.com/eveable/eveable/internal/refusal"
)

const (
	headerTimeout = 10 * time.Second
	// idleTimeout outlasts that of the usual proxies, so that they hang up first.
	idleTimeout = 5 * time.Minute
)

func listen(fixed config.Config) (net.Listener, *url.URL, error) {
	address, err := net.ResolveTCPAddr("tcp", fixed.Addr)
	if err != nil {
		return nil, nil, fmt.Errorf("EVEABLE_ADDR: %w", err)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, nil, fmt.Errorf("%w; set EVEABLE_ADDR to use another port", err)
	}
	origin := &url.URL{Scheme: "http", Host: reachable(listener)}
	if fixed.PublicURL != "" {
		origin, err = url.Parse(fixed.PublicURL)
	}
	return listener, origin, err
}

func (s *Server) routes() *mux.Router {
	router := mux.NewRouter()
	router.NotFoundHandler = refuse(http.StatusNotFound, "there is no such route")
	router.MethodNotAllowedHandler = refuse(http.StatusMethodNotAllowed, "this route does not take that method")
	router.Handle(metricsPath, s.metrics()).Methods(http.MethodGet)
	eve.Register(router, s.Agent)
	api.Register(router, s.Agent,
		slices.Concat(api.SettingsRoutes(s.settings, endpoint.New), api.AccountRoutes(s.auth), api.DomainRoutes(s.registry),
			api.SharingRoutes(s.auth), api.OpenIDRoutes(s.auth, openid.New(s.team.OpenID, s.URL)))...)
	studio.Register(router, s.Agent, s.settings, s.registry)
	studio.RegisterAccounts(router, s.Agent, s.auth, s.previews)
	s.share(router)
	return router
}

// studioOrigins are the addresses at which a browser can have the studio open.
func (s *Server) studioOrigins() []string {
	_, port, _ := net.SplitHostPort(s.Addr)
	origins := []string{s.URL, "http://" + s.Addr, "http://localhost:" + port}
	for i, origin := range origins {
		origins[i] = strings.TrimSuffix(origin, ":80")
	}
	return slices.Compact(origins)
}

func refuse(status int, reason string) http.Handler {
	return studio.WithErrorPages(func(http.ResponseWriter, *http.Request) error { return refusal.New(status, "%s", reason) })
}

func (s *Server) serve(listener net.Listener, handler http.Handler, logger *slog.Logger) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
	}
	s.http = append(s.http, server)
	go func() { _ = server.Serve(listener) }() // ends at Close
	// Not Shutdown, which would wait for streams that never end. Their readers reconnect with startIndex.
	s.onClose(server.Close)
}
