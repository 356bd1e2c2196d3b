package store

import (
	"context"
	"database/sql"
	"errors"
)

// The identities that cannot be stored.
var (
	ErrIdentityTaken = errors.New("that sign-in is linked to another account")
	ErrRemoved       = errors.New("the account has been removed")
)

// Identity is who a user is at an OpenID Connect provider.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
	Label   string `json:"label" doc:"The email address or user name that it had when it was linked."`
	UserID  string `json:"-"`
	// Linked is false once it has been unlinked, or its user removed.
	Linked bool `json:"-"`
}

const selectIdentities = `SELECT issuer, subject, label, user_id, linked FROM identities `

func scanIdentity(row scanner) (found Identity, err error) {
	err = row.Scan(&found.Issuer, &found.Subject, &found.Label, &found.UserID, &found.Linked)
	return found, orNotFound(err)
}

// Identities holds them. A user has at most one that is linked.
type Identities struct{ db *database }

// Find finds one, linked or not.
func (i Identities) Find(ctx context.Context, issuer, subject string) (Identity, error) {
	return scanIdentity(i.db.QueryRowContext(ctx, selectIdentities+`WHERE issuer = $1 AND subject = $2`, issuer, subject))
}

// Of finds the one that is linked to a user.
func (i Identities) Of(ctx context.Context, userID string) (Identity, error) {
	return scanIdentity(i.db.QueryRowContext(ctx, selectIdentities+`WHERE user_id = $1 AND linked`, userID))
}

// Link gives one to the user of a credential, in place of any that they had. With that credential gone, it gives ErrNotFound.
func (i Identities) Link(ctx context.Context, identity Identity, credentialID string) error {
	return orNotFound(i.db.serially(ctx, usersLock, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `SELECT user_id FROM credentials WHERE id = $1`, credentialID).Scan(&identity.UserID); err != nil {
			return err
		}
		return link(ctx, tx, identity)
	}))
}

// CreateUser makes a user with one. It spends the invitation or, with none, refuses the name of a removed user.
func (i Identities) CreateUser(ctx context.Context, identity Identity, user User, invitationID string) error {
	identity.UserID = user.ID
	return orNotFound(i.db.serially(ctx, usersLock, func(tx *sql.Tx) (err error) {
		if err := insertUser(ctx, tx, user); err != nil {
			return err
		}
		removed := false
		if invitationID != "" {
			err = deleteInvitation(ctx, tx, invitationID)
		} else {
			err = tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM removed_names WHERE name = $1)`, user.Name).Scan(&removed)
		}
		if err != nil {
			return err
		} else if removed {
			return ErrRemoved
		}
		return link(ctx, tx, identity)
	}))
}

// Unlink ends a user's.
func (i Identities) Unlink(ctx context.Context, userID string) error {
	return i.db.serially(ctx, usersLock, func(tx *sql.Tx) error { return unlink(ctx, tx, userID) })
}

func unlink(ctx context.Context, tx *sql.Tx, userID string) error {
	return exec(ctx, tx, `UPDATE identities SET linked = FALSE WHERE user_id = $1`, userID)
}

func link(ctx context.Context, tx *sql.Tx, identity Identity) error {
	if err := unlink(ctx, tx, identity.UserID); err != nil {
		return err
	}
	err := tx.QueryRowContext(ctx, `INSERT INTO identities (issuer, subject, label, user_id, linked) VALUES ($1, $2, $3, $4, TRUE)
		ON CONFLICT (issuer, subject) DO UPDATE SET label = excluded.label, user_id = excluded.user_id, linked = TRUE
		WHERE NOT identities.linked RETURNING subject`, identity.Issuer, identity.Subject, identity.Label, identity.UserID).Scan(new(string))
	if errors.Is(err, sql.ErrNoRows) {
		return ErrIdentityTaken
	}
	return err
}

// rememberRemoved keeps a user who is being deleted from coming back by a provider.
func rememberRemoved(ctx context.Context, tx *sql.Tx, userID, name string) error {
	if err := exec(ctx, tx, `INSERT INTO removed_names (name) VALUES ($1) ON CONFLICT (name) DO NOTHING`, name); err != nil {
		return err
	}
	return unlink(ctx, tx, userID)
}
