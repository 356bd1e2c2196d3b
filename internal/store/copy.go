package store

import (
	"context"
	"database/sql"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
)

// CreateCopy stores a session with a whole log, and its own copies of another's blobs under some prefixes: all of it, or nothing.
// The entries keep their times, and are not charged for again.
func (s Sessions) CreateCopy(ctx context.Context, created Session, log []session.Entry, original string, prefixes []string) error {
	return s.Create(ctx, created, Write{Also: func(tx *sql.Tx, _ session.Summary) error {
		for _, entry := range log {
			if err := insertEntry(ctx, tx, created.ID, entry); err != nil {
				return err
			}
		}
		for _, prefix := range prefixes {
			err := exec(ctx, tx, `INSERT INTO blobs (session_id, name, data) SELECT $1, name, data FROM blobs
				WHERE session_id = $2 AND substr(name, 1, $3) = $4`, created.ID, original, len(prefix), prefix)
			if err != nil {
				return err
			}
		}
		// Had the original been deleted meanwhile, some of its blobs would be missing.
		_, err := one[string](tx.QueryRowContext(ctx, `UPDATE sessions SET next_seq = $2, summary = $3
			WHERE id = $1 AND EXISTS (SELECT 1 FROM sessions WHERE id = $4) RETURNING id`,
			created.ID, len(log), model.JSON(session.Fold(log).Summary), original))
		return err
	}})
}
