package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCommittedBundleIsWhatTheLockfileGives(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the npm packages")
	}
	fresh, err := bundle()
	require.NoError(t, err)
	committed, err := os.ReadFile(bundlePath)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(fresh, committed), "run `go generate ./channels/studio/codemirror`")
	assert.Contains(t, string(committed[:20_000]), "@codemirror/view 6.")
}
