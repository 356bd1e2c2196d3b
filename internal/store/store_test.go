package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/store/storetest"
)

func say(text string) store.Write {
	return store.Write{Events: []session.Event{session.Said{Text: text}}}
}

func TestConcurrentWritersLeaveNoGapAndAFollowerMissesNothing(t *testing.T) {
	database := storetest.Open(t)
	id := storetest.Session(t, database, "hello").ID
	const writers, each = 5, 50
	var group sync.WaitGroup
	defer group.Wait()
	for writer := range writers {
		group.Go(func() {
			for i := range each {
				_, err := database.Append(t.Context(), id, say(fmt.Sprint(writer, " \x00 ", i)))
				assert.NoError(t, err)
			}
		})
	}
	next, texts := 1, map[string]bool{}
	err := database.Follow(t.Context(), id, 1, 0, func(entries []session.Entry) error {
		for _, entry := range entries {
			require.Equal(t, next, entry.Seq)
			next++
			texts[entry.Event.(session.Said).Text] = true
		}
		if next > writers*each {
			return io.EOF
		}
		return nil
	})
	require.ErrorIs(t, err, io.EOF)
	assert.Len(t, texts, writers*each)
}

func TestAnEarlierAttemptCannotWrite(t *testing.T) {
	database := storetest.Open(t)
	id := storetest.Session(t, database, "hello").ID
	stale := say("late")
	var err error
	stale.Attempt, err = database.Claim(t.Context(), id)
	require.NoError(t, err)
	_, err = database.Claim(t.Context(), id)
	require.NoError(t, err)

	_, err = database.Append(t.Context(), id, stale)
	require.ErrorIs(t, err, store.ErrSuperseded)
	entries, err := database.Append(t.Context(), id, say("next"))
	require.NoError(t, err)
	assert.Equal(t, 1, entries[0].Seq)
}

func TestAWriteIsAllOrNothing(t *testing.T) {
	database := storetest.Open(t)
	id := storetest.Session(t, database, "hello").ID
	refused := say("no")
	refused.Also = func(*sql.Tx, session.Summary) error { return errors.New("refused") }
	broken := store.Write{Events: []session.Event{session.Said{}, "no event"}, Blobs: map[string][]byte{"b": {1}}}
	for _, write := range []store.Write{refused, broken} {
		_, err := database.Append(t.Context(), id, write)
		require.Error(t, err)
	}
	log, err := database.Log(t.Context(), id)
	require.NoError(t, err)
	assert.Len(t, log, 1)
	_, err = database.Blob(t.Context(), id, "b")
	assert.ErrorIs(t, err, store.ErrNotFound)
}

func TestDeleteEndsFollowersAndRemovesBlobs(t *testing.T) {
	database := storetest.Open(t)
	id := storetest.Session(t, database, "hello").ID
	kept := storetest.Session(t, database, "kept")
	require.NoError(t, database.PutBlobs(t.Context(), id, map[string][]byte{"b": []byte("123")}))

	// The first batch is the log, and the second is the sign of a quiet stream.
	var sizes []int
	err := database.Follow(t.Context(), id, 0, time.Millisecond, func(entries []session.Entry) error {
		if sizes = append(sizes, len(entries)); len(sizes) == 2 {
			return database.Delete(t.Context(), id)
		}
		return nil
	})
	require.ErrorIs(t, err, store.ErrNotFound)
	assert.Equal(t, []int{1, 0}, sizes[:2])
	_, err = database.Blob(t.Context(), id, "b")
	require.ErrorIs(t, err, store.ErrNotFound)
	sessions, err := database.Sessions(t.Context(), "")
	require.NoError(t, err)
	require.Len(t, sessions, 1)
	assert.Equal(t, []string{kept.ID, "kept"}, []string{sessions[0].ID, sessions[0].Title})
}
