// Package sandboxtest gives tests real sandboxes, and holds the contract that every back end must meet.
package sandboxtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/bubblewrap"
	"github.com/eveable/eveable/sandbox/docker"
)

// CacheDir is where all tests share their toolchains: Eveable's own cache folder.
func CacheDir(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("EVEABLE_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	require.NoError(t, err)
	return filepath.Join(dir, "eveable")
}

// Provider is bubblewrap, unless EVEABLE_SANDBOX is docker or this machine has only Docker. It skips under -short.
func Provider(t testing.TB) sandbox.Provider {
	t.Helper()
	skipIfShort(t)
	if os.Getenv("EVEABLE_SANDBOX") == docker.Name {
		return Docker(t)
	}
	provider, err := bubblewrap.New(t.Context(), CacheDir(t))
	if err != nil && docker.Diagnose(t.Context()).OK {
		return Docker(t)
	}
	require.NoError(t, err)
	return provider
}

// Docker skips where no engine answers, except in CI, where that is a failure.
func Docker(t testing.TB) sandbox.Provider {
	t.Helper()
	skipIfShort(t)
	if engine := docker.Diagnose(t.Context()); !engine.OK {
		Missing(t, engine.Detail)
	}
	provider, err := docker.New(t.Context(), docker.Options{
		CacheDir: CacheDir(t), Installation: "tests", Network: os.Getenv("EVEABLE_DOCKER_NETWORK"),
	})
	require.NoError(t, err)
	return provider
}

// Missing skips a test that this machine cannot run, or fails it in CI.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Create makes a sandbox that lasts as long as the test.
func Create(t testing.TB, provider sandbox.Provider, purpose sandbox.Purpose) sandbox.Sandbox {
	t.Helper()
	box, err := provider.Create(t.Context(), purpose)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, box.Close()) })
	return box
}

func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a sandbox")
	}
}
