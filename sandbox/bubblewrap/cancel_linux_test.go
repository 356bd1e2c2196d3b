package bubblewrap_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/sandboxtest"
)

func TestASandboxThatIsGivenUpWhileItStartsEnds(t *testing.T) {
	provider := sandboxtest.Provider(t)
	require.NoError(t, provider.Prepare(t.Context(), sandbox.App, func(string) {}))
	for after := time.Millisecond; after < 100*time.Millisecond; after += after / 4 {
		ctx, cancel := context.WithTimeout(t.Context(), after)
		box, err := provider.Create(ctx, sandbox.App)
		cancel()
		if err == nil {
			require.NoError(t, box.Close())
		} else {
			require.ErrorIs(t, err, context.DeadlineExceeded)
		}
	}
}
