package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/oklog/ulid/v2"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/session"
)

// Session is a session's identity and summary.
type Session struct {
	ID    string
	Owner string // empty without accounts
	// Token is a secret that a channel may ask of those who continue the session.
	Token string
	// Operation is what a client called its request for the session, if anything. No two open sessions of an owner share one.
	Operation string
	// PreviewName is the unguessable first label of the preview's host name.
	PreviewName string
	// Task says that the session closes once a turn ends without a question.
	Task                 bool
	CreatedAt, UpdatedAt time.Time
	session.Summary

	// Role and SharedBy are set where the session was found for someone: what they may do, and for a member, the owner's name.
	Role     Role
	SharedBy string
}

// NewSession makes an identity. Create stores it.
func NewSession(owner string, task bool) Session {
	return Session{
		ID:          ulid.MustNew(ulid.Now(), rand.Reader).String(),
		Owner:       owner,
		Token:       uuid.NewString(),
		PreviewName: strings.ToLower(rand.Text()),
		Task:        task,
	}
}

// Sessions holds the sessions, each with its log.
type Sessions struct{ db *database }

// Create stores a session together with its first write.
func (s Sessions) Create(ctx context.Context, created Session, first Write) error {
	return s.db.transact(ctx, func(tx *sql.Tx) error {
		if created.Operation != "" {
			const free = `UPDATE sessions SET operation = '' ` + whereOperation + ` AND summary LIKE '%,"closed":%'`
			if err := exec(ctx, tx, free, created.Owner, created.Operation); err != nil {
				return err
			}
		}
		err := exec(ctx, tx, `INSERT INTO sessions (id, owner, token, preview_name, task, operation, created_at, updated_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $7)`,
			created.ID, created.Owner, created.Token, created.PreviewName, created.Task, created.Operation, time.Now().UnixMilli())
		if err == nil {
			_, err = appendIn(ctx, tx, created.ID, first)
		}
		return err
	})
}

const (
	sessionColumns = `id, owner, token, preview_name, task, operation, summary, created_at, updated_at`
	selectSessions = `SELECT ` + sessionColumns + ` FROM sessions `
)

func scanSession(row scanner) (Session, error) {
	var found Session
	var summary []byte
	if err := row.Scan(&found.ID, &found.Owner, &found.Token, &found.PreviewName, &found.Task, &found.Operation, &summary,
		instant{&found.CreatedAt}, instant{&found.UpdatedAt}); err != nil {
		return found, orNotFound(err)
	}
	return found, errs.While("reading a session's summary", json.Unmarshal(summary, &found.Summary))
}

// Find finds a session by its id.
func (s Sessions) Find(ctx context.Context, id string) (Session, error) {
	return scanSession(s.db.QueryRowContext(ctx, selectSessions+`WHERE id = $1`, id))
}

// ByPreview finds a session by its preview's name.
func (s Sessions) ByPreview(ctx context.Context, name string) (Session, error) {
	return scanSession(s.db.QueryRowContext(ctx, selectSessions+`WHERE preview_name = $1`, name))
}

const whereOperation = `WHERE owner = $1 AND operation = $2 AND operation <> ''`

// ByOperation finds the session that an owner's operation made.
func (s Sessions) ByOperation(ctx context.Context, owner, operation string) (Session, error) {
	return scanSession(s.db.QueryRowContext(ctx, selectSessions+whereOperation, owner, operation))
}

// List lists an owner's sessions, or everyone's if owner is empty, the latest changed first.
func (s Sessions) List(ctx context.Context, owner string) ([]Session, error) {
	return collect(ctx, s.db, scanSession, selectSessions+`WHERE $1 = '' OR owner = $1 ORDER BY updated_at DESC, id DESC`, owner)
}

// Delete removes a session with all that it stored. Its followers end with ErrNotFound.
func (s Sessions) Delete(ctx context.Context, id string) error {
	err := s.db.transact(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `DELETE FROM sessions WHERE id = $1 RETURNING id`, id).Scan(&id); err != nil {
			return err
		}
		return errors.Join(s.db.announce(ctx, tx, id), s.db.announce(ctx, tx, settingTopic(addressesSetting)))
	})
	s.db.watchers.wake(id)
	s.db.watchers.wake(settingTopic(addressesSetting))
	return orNotFound(err)
}
