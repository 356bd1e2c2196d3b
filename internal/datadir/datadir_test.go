package datadir

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSecondTakerIsSentToTheFirst(t *testing.T) {
	dir := t.TempDir()
	held, err := Lock(dir)
	require.NoError(t, err)
	require.NoError(t, held.Announce("http://127.0.0.1:1"))

	_, err = Lock(dir)
	assert.Equal(t, &InUseError{Dir: dir, URL: "http://127.0.0.1:1"}, err)

	require.NoError(t, held.Release())
	held, err = Lock(dir)
	require.NoError(t, err)
	assert.NoError(t, held.Release())
}
