package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
)

// Role is what someone may do with a session. The empty one may do nothing.
type Role string

// The roles. Each may do all that those before it may.
const (
	Viewer Role = "viewer"
	Editor Role = "editor"
	Owner  Role = "owner"
)

var ranks = []Role{Viewer, Editor, Owner}

// AtLeast reports whether a role may do all that another may.
func (r Role) AtLeast(other Role) bool {
	return slices.Contains(ranks, r) && slices.Index(ranks, r) >= slices.Index(ranks, other)
}

// ErrTooMany means that a session has as many members, links or comments as it may.
var ErrTooMany = errors.New("the session has too many of those")

// Member is a user with whom a session is shared.
type Member struct {
	UserID string `json:"userId"`
	Name   string `json:"name"`
	Role   Role   `json:"role" enum:"viewer,editor"`
}

// Members holds who, besides its owner, may reach each session.
type Members struct{ db *database }

// Members gives them.
func (s *Store) Members() Members { return Members{s.db} }

// A member to whom the session was handed on is its owner from then on.
const fromMembers = ` FROM members m JOIN sessions s ON s.id = m.session_id AND s.owner <> m.user_id `

// List lists a session's by name.
func (m Members) List(ctx context.Context, sessionID string) ([]Member, error) {
	return collect(ctx, m.db, func(row scanner) (found Member, err error) {
		err = row.Scan(&found.UserID, &found.Name, &found.Role)
		return found, err
	}, `SELECT u.id, u.name, m.role`+fromMembers+`JOIN users u ON u.id = m.user_id WHERE s.id = $1 ORDER BY u.name`, sessionID)
}

// Role gives ErrNotFound for a user who is no member.
func (m Members) Role(ctx context.Context, sessionID, userID string) (Role, error) {
	return one[Role](m.db.QueryRowContext(ctx, `SELECT role FROM members WHERE session_id = $1 AND user_id = $2`, sessionID, userID))
}

// SharedWith lists the sessions that a user is a member of, each with its Role and SharedBy.
func (m Members) SharedWith(ctx context.Context, userID string) ([]Session, error) {
	return collect(ctx, m.db, func(row scanner) (Session, error) {
		var role Role
		var by string
		found, err := scanSession(scanFunc(func(into ...any) error { return row.Scan(append(into, &role, &by)...) }))
		found.Role, found.SharedBy = role, by
		return found, err
	}, `SELECT `+sessionColumns+`, m.role, COALESCE((SELECT name FROM users u WHERE u.id = s.owner), '')`+fromMembers+`WHERE m.user_id = $1`,
		userID)
}

// Put adds a member, or changes their role. If the session or the user is gone, it gives ErrNotFound.
func (m Members) Put(ctx context.Context, sessionID, userID string, role Role, limit int) error {
	return m.db.withdraw(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `INSERT INTO members (session_id, user_id, role)
			SELECT s.id, u.id, $3 FROM sessions s, users u WHERE s.id = $1 AND u.id = $2
			ON CONFLICT (session_id, user_id) DO UPDATE SET role = excluded.role RETURNING role`, sessionID, userID, role).Scan(new(string))
		if err != nil {
			return err
		}
		return within(ctx, tx, "members", sessionID, limit)
	})
}

// Remove ends a membership, and tells every node.
func (m Members) Remove(ctx context.Context, sessionID, userID string) error {
	return m.db.withdraw(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `DELETE FROM members WHERE session_id = $1 AND user_id = $2 RETURNING role`,
			sessionID, userID).Scan(new(string))
	})
}

func within(ctx context.Context, tx *sql.Tx, table, sessionID string, limit int) error {
	err := atMost(ctx, tx, table, sessionID, limit)
	if errors.Is(err, ErrTooManyAddresses) {
		return ErrTooMany
	}
	return err
}
