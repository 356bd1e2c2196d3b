package queue_test

import (
	"context"
	"database/sql"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/queue"
	"github.com/eveable/eveable/internal/store/storetest"
)

func TestAJobThatIsMarkedAsRunningAndIsNotRunsAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for two sweeps")
	}
	database, ran := storetest.Open(t), make(chan string, 10)
	jobs, err := queue.New(database, "here", slog.New(slog.NewTextHandler(t.Output(), nil)), func(_ context.Context, id string) error {
		ran <- id
		return nil
	})
	require.NoError(t, err)
	require.NoError(t, jobs.Start())
	defer func() { require.NoError(t, jobs.Stop()) }()

	// As DBOS leaves a job whose node has died, or whose end it could not record.
	for _, node := range []string{"here", "gone"} {
		require.NoError(t, database.Transact(t.Context(), func(tx *sql.Tx) error {
			require.NoError(t, jobs.Enqueue(tx, node))
			_, err := tx.Exec(`UPDATE workflow_status SET status = 'PENDING', executor_id = $1 WHERE queue_partition_key = $1`, node)
			return err
		}))
	}
	assert.ElementsMatch(t, []string{"here", "gone"}, []string{<-ran, <-ran})
}
