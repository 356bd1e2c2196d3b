package vault

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSealedValueOpensOnlyWithItsKeyAndLabel(t *testing.T) {
	dir := t.TempDir()
	first, err := New("", dir)
	require.NoError(t, err)
	sealed, err := first.Seal("app one", "plain words")
	require.NoError(t, err)
	assert.NotContains(t, string(sealed), "plain words")

	restarted, err := New("", dir)
	require.NoError(t, err)
	var opened string
	require.NoError(t, restarted.Open("app one", sealed, &opened))
	assert.Equal(t, "plain words", opened)
	assert.ErrorIs(t, restarted.Open("app two", sealed, &opened), ErrWrongKey)

	other, err := New("another key", dir)
	require.NoError(t, err)
	assert.ErrorIs(t, other.Open("app one", sealed, &opened), ErrWrongKey)
}
