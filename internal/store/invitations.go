package store

import (
	"context"
	"database/sql"
	"time"
)

// Invitation lets one person make an account, or set a new password for one. It holds no code.
type Invitation struct {
	ID        string    `json:"id"`
	Note      string    `json:"note"`
	Admin     bool      `json:"admin"`
	Resets    string    `json:"resets,omitempty" doc:"The id of the user whose password it sets, if it makes no account."`
	ExpiresAt time.Time `json:"expiresAt"`
}

const invitationColumns = ` id, note, admin, resets, expires_at `

func scanInvitation(row scanner) (found Invitation, err error) {
	err = row.Scan(&found.ID, &found.Note, &found.Admin, &found.Resets, instant{&found.ExpiresAt})
	return found, orNotFound(err)
}

// Invitations holds the open invitations and password resets.
type Invitations struct{ db *database }

// Create stores one, in place of any earlier reset for the same user.
func (i Invitations) Create(ctx context.Context, created Invitation, by, digest string, now time.Time) error {
	return i.db.serially(ctx, usersLock, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM invitations WHERE expires_at <= $1 OR (resets <> '' AND resets = $2)`, now.UnixMilli(),
			created.Resets)
		if err != nil {
			return err
		}
		return exec(ctx, tx, `INSERT INTO invitations (`+invitationColumns+`, invited_by, digest) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			created.ID, created.Note, created.Admin, created.Resets, created.ExpiresAt.UnixMilli(), by, digest)
	})
}

// List lists the open ones.
func (i Invitations) List(ctx context.Context, now time.Time) ([]Invitation, error) {
	return collect(ctx, i.db, scanInvitation, `SELECT`+invitationColumns+`FROM invitations WHERE expires_at > $1 ORDER BY expires_at DESC`,
		now.UnixMilli())
}

// ByDigest finds an open one.
func (i Invitations) ByDigest(ctx context.Context, digest string, now time.Time) (Invitation, error) {
	return scanInvitation(i.db.QueryRowContext(ctx, `SELECT`+invitationColumns+`FROM invitations WHERE digest = $1 AND expires_at > $2`,
		digest, now.UnixMilli()))
}

// Delete withdraws one.
func (i Invitations) Delete(ctx context.Context, id string) error {
	return orNotFound(i.db.transact(ctx, func(tx *sql.Tx) error { return deleteInvitation(ctx, tx, id) }))
}

func deleteInvitation(ctx context.Context, tx *sql.Tx, id string) error {
	return tx.QueryRowContext(ctx, `DELETE FROM invitations WHERE id = $1 RETURNING id`, id).Scan(new(string))
}

// Use spends one to make the user or, for a reset, to set their password and end every other way into the account.
func (i Invitations) Use(ctx context.Context, used Invitation, user User) error {
	return i.db.withdraw(ctx, func(tx *sql.Tx) error {
		if err := deleteInvitation(ctx, tx, used.ID); err != nil {
			return err
		} else if used.Resets == "" {
			return insertUser(ctx, tx, user)
		}
		if err := exec(ctx, tx, `UPDATE users SET password_hash = $2 WHERE id = $1`, used.Resets, user.PasswordHash); err != nil {
			return err
		}
		if err := unlink(ctx, tx, used.Resets); err != nil {
			return err
		}
		return exec(ctx, tx, `DELETE FROM credentials WHERE user_id = $1`, used.Resets)
	})
}
