package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/eve"
	"github.com/eveable/eveable/channels/preview"
	"github.com/eveable/eveable/channels/studio/frame"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/domains"
	"github.com/eveable/eveable/internal/model/endpoint"
	"github.com/eveable/eveable/internal/settings"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
	"github.com/eveable/eveable/sandbox/backend"
	"github.com/eveable/eveable/sandbox/postgres"
)

func (s *Server) startAgent(ctx context.Context, options Options, fixed config.Config, nodeID string) error {
	database, err := store.OpenConfigured(ctx, fixed.DatabaseURL, fixed.DataDir)
	if err != nil {
		return err
	}
	s.onClose(database.Close)
	space := database.Space()
	if err := space.Enable(ctx); err != nil {
		options.Logger.Warn("what is deleted will not go back to the disk until a later start", "error", err)
	}
	s.untilClose(ctx, func(ctx context.Context) { space.Keep(ctx, options.Logger) })
	secrets, err := vault.New(options.Values["EVEABLE_SECRET_KEY"], fixed.DataDir)
	if err != nil {
		return err
	}
	if err := s.openAccounts(ctx, fixed, database, secrets); err != nil {
		return err
	}
	s.settings, err = settings.Open(ctx, options.Values, database.Settings(), secrets)
	if err != nil {
		return err
	}
	s.untilClose(ctx, func(ctx context.Context) { s.settings.Follow(ctx, options.Logger) })
	if options.Config == nil {
		options.Config = s.settings.Config
	}
	if options.Provider == nil {
		options.Provider, err = backend.Open(ctx, SandboxOptions(fixed))
		if err != nil {
			return err
		}
	}
	s.previews.Store = database
	s.previews.Directory, err = domains.Open(ctx, database.Addresses(), s.layout)
	if err != nil {
		return err
	}
	s.untilClose(ctx, s.previews.Directory.Follow)
	s.previews.Transport = func(id string) http.RoundTripper {
		return frame.Transport{App: s.Agent.Preview(id), Studio: s.studioOrigins()}
	}
	s.previews.Hosted = func(id string) http.RoundTripper { return s.Agent.Visits.Around(id, s.Agent.Hosted(id)) }
	appsData := postgres.Options{
		Provider: options.Provider, DataDir: fixed.DataDir, URL: fixed.AppsDatabaseURL, Settings: database.Settings(),
		QuotaBytes: fixed.AppDataBytes, Logger: options.Logger,
	}
	s.untilClose(ctx, func(ctx context.Context) { postgres.Report(ctx, appsData) })
	databases := postgres.Open(appsData)
	s.undo = append(s.undo, databases.Close)
	s.Agent, err = agent.Start(agent.Options{
		Databases: databases,
		Store:     database, Vault: secrets, Provider: options.Provider, Links: links{s.URL, s.previews}, Logger: options.Logger,
		Config: options.Config, Models: (&endpoint.Pool{Backoff: options.ModelBackoff}).Caller, Paused: options.Paused, Dial: options.Dial,
		NodeID: nodeID, Traces: options.Traces, SessionPrefix: eve.SessionPrefix, TokenPrefix: eve.TokenPrefix,
	})
	if err == nil {
		s.undo = append(s.undo, s.Agent.Stop)
		// In case a crash came between making the first admin and this.
		if admin, none := database.Users().OldestAdmin(ctx); none == nil {
			if err := s.Agent.Inherit(ctx, admin.ID); err != nil {
				options.Logger.Warn("the MCP servers from before accounts were not handed over", "error", err)
			}
		}
	}
	return err
}

// SandboxOptions names the installation after its data folder, so that a restored copy leaves the original's sandboxes alone.
func SandboxOptions(fixed config.Config) backend.Options {
	digest := sha256.Sum256([]byte(fixed.DataDir))
	if fixed.Sandbox == backend.Auto && fixed.AppsDatabaseURL == "" {
		fixed.Sandbox = cmp.Or(postgres.Backend(fixed.DataDir), backend.Auto) // Installing Docker must not leave apps' data behind.
	}
	return backend.Options{
		Kind: fixed.Sandbox, CacheDir: fixed.CacheDir, DockerNetwork: fixed.DockerNetwork, Installation: fmt.Sprintf("%x", digest[:8]),
	}
}

// links gives the agent the addresses that it tells users of.
type links struct {
	service  string
	previews *preview.Channel
}

// Preview is a session's preview origin.
func (l links) Preview(of store.Session) string { return l.previews.URL(of) }

// Hosted is as in agent.Links.
func (l links) Hosted(ctx context.Context, sessionID, suggestion string) (string, error) {
	return l.previews.Directory.Origin(ctx, sessionID, suggestion)
}

// Studio is the origin of the studio.
func (l links) Studio() string { return l.service }

// Export is the address of a session's app as a zip.
func (l links) Export(of store.Session) string {
	return l.service + api.Prefix + "/sessions/" + of.ID + "/export"
}
