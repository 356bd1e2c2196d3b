package bubblewrap_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/sandbox/bubblewrap"
	"github.com/eveable/eveable/sandbox/sandboxtest"
)

func provider(t *testing.T) *bubblewrap.Provider {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a sandbox")
	}
	provider, err := bubblewrap.New(t.Context(), sandboxtest.CacheDir(t))
	require.NoError(t, err)
	return provider
}

func TestContract(t *testing.T) { sandboxtest.Contract(t, provider(t)) }
