// Package queue runs turns as DBOS jobs: one at a time for each session, and again after a crash.
//
// DBOS is only the runner. A job is a single step that carries on from the session's own log,
// so its shape never changes between releases.
package queue

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite" // lets DBOS use our SQLite pool
)

const (
	queueName    = "turns"
	workflowName = "turn"
	// By default DBOS takes a hash of the binary, and a new binary would leave the old one's jobs waiting for ever.
	applicationVersion = "1"
	pollInterval       = 50 * time.Millisecond
	maxRunningTurns    = 64
	shutdownTimeout    = 10 * time.Second
	// A job that has crashed the process this often is given up, so that it cannot keep the service down.
	maxRecoveries = 100
)

// Work runs a session's next turn. It returns an error only when ctx has ended.
type Work func(ctx context.Context, sessionID string) error

// Queue is the job queue.
type Queue struct{ dbos dbos.Context }

// New makes the queue. Nothing runs before Start.
func New(db *sql.DB, nodeID string, logger *slog.Logger, work Work) (*Queue, error) {
	runner, err := dbos.NewContext(context.Background(), dbos.Config{
		AppName: "eveable", SQLiteSystemDB: db, ApplicationVersion: applicationVersion, ExecutorID: nodeID,
		Logger: slog.New(warningsOnly{logger.Handler()}),
	})
	if err != nil {
		return nil, err
	}
	dbos.RegisterWorkflow(runner, func(ctx dbos.Context, sessionID string) (bool, error) {
		return dbos.RunAsStep(ctx, func(ctx context.Context) (bool, error) { return true, work(ctx, sessionID) }, dbos.WithStepName(workflowName))
	}, dbos.WithWorkflowName(workflowName), dbos.WithMaxRecoveryAttempts(maxRecoveries))
	_, err = dbos.RegisterQueue(runner, queueName,
		dbos.WithPartitionConcurrency(1), dbos.WithWorkerConcurrency(maxRunningTurns), dbos.WithQueueBasePollingInterval(pollInterval))
	return &Queue{runner}, err
}

// Start resumes this node's unfinished jobs and begins to take new ones.
func (q *Queue) Start() error { return dbos.Launch(q.dbos) }

// Enqueue adds a job for a session, if tx commits.
func (q *Queue) Enqueue(tx *sql.Tx, sessionID string) error {
	_, err := dbos.Enqueue[bool](q.dbos, queueName, workflowName, sessionID,
		dbos.WithEnqueueTransaction(tx), dbos.WithEnqueueQueuePartitionKey(sessionID), dbos.WithEnqueueApplicationVersion(applicationVersion))
	return err
}

// Stop interrupts the running jobs, which the next Start resumes. It closes the database pool too.
func (q *Queue) Stop() error { return dbos.Shutdown(q.dbos, shutdownTimeout) }

// warningsOnly keeps DBOS's routine notices out of our log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

func (h warningsOnly) WithAttrs(attributes []slog.Attr) slog.Handler {
	return warningsOnly{h.Handler.WithAttrs(attributes)}
}
