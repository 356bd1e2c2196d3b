package store

import (
	"context"
	"database/sql"
	"time"
)

// ClientLink lets someone without an account see a session's preview, and comment on it.
type ClientLink struct {
	ID        string    `json:"id"`
	Name      string    `json:"name" doc:"Who it is for."`
	CreatedAt time.Time `json:"createdAt"`
	SessionID string    `json:"-"`
}

// ClientLinks holds them, without their codes.
type ClientLinks struct{ db *database }

// ClientLinks gives them.
func (s *Store) ClientLinks() ClientLinks { return ClientLinks{s.db} }

// Whoever made a link has seen its code, so it must not outlast their account.
const (
	linkWorks   = `(owner = '' OR owner IN (SELECT id FROM users))`
	selectLinks = `SELECT id, name, created_at, session_id FROM client_links WHERE ` + linkWorks + ` AND `
)

func scanLink(row scanner) (found ClientLink, err error) {
	err = row.Scan(&found.ID, &found.Name, instant{&found.CreatedAt}, &found.SessionID)
	return found, orNotFound(err)
}

// Create stores one that a user has made.
func (l ClientLinks) Create(ctx context.Context, created ClientLink, maker, digest string, limit int) error {
	return orNotFound(l.db.serially(ctx, usersLock, func(tx *sql.Tx) error {
		if err := exec(ctx, tx, `DELETE FROM client_links WHERE session_id = $1 AND NOT `+linkWorks, created.SessionID); err != nil {
			return err
		}
		err := tx.QueryRowContext(ctx, `INSERT INTO client_links (id, session_id, owner, digest, name, created_at)
			SELECT $1, id, $3, $4, $5, $6 FROM sessions WHERE id = $2 RETURNING id`,
			created.ID, created.SessionID, maker, digest, created.Name, created.CreatedAt.UnixMilli()).Scan(new(string))
		if err != nil {
			return err
		}
		return within(ctx, tx, "client_links", created.SessionID, limit)
	}))
}

// ByDigest finds one that works.
func (l ClientLinks) ByDigest(ctx context.Context, digest string) (ClientLink, error) {
	return scanLink(l.db.QueryRowContext(ctx, selectLinks+`digest = $1`, digest))
}

// Find finds one that works.
func (l ClientLinks) Find(ctx context.Context, id string) (ClientLink, error) {
	return scanLink(l.db.QueryRowContext(ctx, selectLinks+`id = $1`, id))
}

// List lists a session's, the oldest first.
func (l ClientLinks) List(ctx context.Context, sessionID string) ([]ClientLink, error) {
	return collect(ctx, l.db, scanLink, selectLinks+`session_id = $1 ORDER BY created_at, id`, sessionID)
}

// Revoke ends one of a session's, and tells every node.
func (l ClientLinks) Revoke(ctx context.Context, sessionID, id string) error {
	return l.db.withdraw(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `DELETE FROM client_links WHERE id = $1 AND session_id = $2 RETURNING id`,
			id, sessionID).Scan(new(string))
	})
}
