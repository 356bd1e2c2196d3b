// Package turntest gives tests a turn on a real store, with no model, sandbox or queue.
package turntest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/fair"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/store/storetest"
	"github.com/eveable/eveable/internal/telemetry"
	"github.com/eveable/eveable/internal/vault"
	"github.com/eveable/eveable/tools/appenv"
)

// New is a session's first turn, which has just begun.
func New(t testing.TB) *turn.Turn {
	t.Helper()
	sealer, err := vault.New(rand.Text(), "")
	require.NoError(t, err)
	services := turn.Services{
		Store: storetest.Open(t), Settings: func() config.Config { return config.Config{} }, Links: links{},
		Slots: fair.New(1), Errands: fair.New(1), Logger: slog.New(slog.DiscardHandler), Traces: noop.NewTracerProvider(),
	}
	services.Env = appenv.Keeper{Store: services.Store, Vault: sealer, Settings: services.Settings}
	created := storetest.Session(t, services.Store, "An app")
	_, err = services.Store.Sessions().Append(t.Context(), created.ID, store.Write{Events: []session.Event{session.TurnStarted{}}})
	require.NoError(t, err)
	return Again(t, &turn.Turn{Services: services, Session: created})
}

// Again is the attempt that follows a crash of another.
func Again(t testing.TB, crashed *turn.Turn) *turn.Turn {
	t.Helper()
	next, err := turn.Open(t.Context(), crashed.Services, crashed.Session, 0)
	require.NoError(t, err)
	next.Span = telemetry.Turn(next.Traces, next.Session.ID, next.Input.ID, 0)
	return next
}

// Save makes a version with one file.
func Save(t testing.TB, in *turn.Turn, text string) session.Version {
	t.Helper()
	draft, err := in.Versions.Draft(t.Context(), spec.Tree{"notes.txt": []byte(text)})
	require.NoError(t, err)
	require.NoError(t, in.Versions.Save(t.Context(), draft, session.Source{}, text))
	head, _ := in.State.Head()
	return head
}

type links struct{}

func (links) Preview(store.Session) string { return "http://preview.test" }
func (links) Export(store.Session) string  { return "http://export.test" }

func (links) Studio() string { return "http://studio.test" }

func (links) Hosted(context.Context, string, string) (string, error) { return "", store.ErrNotFound }
