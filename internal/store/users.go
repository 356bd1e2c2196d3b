package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// usersLock orders every change to who has an account.
const usersLock = "users"

// The changes to users that cannot be made.
var (
	ErrNameTaken = errors.New("that name is taken")
	ErrNotFirst  = errors.New("the first admin has been made already")
	ErrLastAdmin = errors.New("there must be at least one admin")
)

// User is an account.
type User struct {
	ID, Name     string
	Admin        bool
	PasswordHash string
	CreatedAt    time.Time
}

const selectUsers = `SELECT id, name, admin, password_hash, created_at FROM users `

func scanUser(row scanner) (user User, err error) {
	err = row.Scan(&user.ID, &user.Name, &user.Admin, &user.PasswordHash, instant{&user.CreatedAt})
	return user, orNotFound(err)
}

// Users holds the accounts.
type Users struct{ db *database }

// List lists the accounts by name.
func (u Users) List(ctx context.Context) ([]User, error) {
	return collect(ctx, u.db, scanUser, selectUsers+`ORDER BY name`)
}

// Find finds an account by its id.
func (u Users) Find(ctx context.Context, id string) (User, error) {
	return scanUser(u.db.QueryRowContext(ctx, selectUsers+`WHERE id = $1`, id))
}

// IsAdmin says what an owner is now. Without accounts there is one owner, whose id is empty, and who is.
func (u Users) IsAdmin(ctx context.Context, owner string) (bool, error) {
	if owner == "" {
		return true, nil
	}
	user, err := u.Find(ctx, owner)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return user.Admin, err
}

// Named finds an account by its name.
func (u Users) Named(ctx context.Context, name string) (User, error) {
	return scanUser(u.db.QueryRowContext(ctx, selectUsers+`WHERE name = $1`, name))
}

// OldestAdmin is not found only while there is no account at all.
func (u Users) OldestAdmin(ctx context.Context) (User, error) {
	return scanUser(u.db.QueryRowContext(ctx, selectUsers+`WHERE admin ORDER BY created_at, id LIMIT 1`))
}

// CreateFirstAdmin also gives them every row without an owner, in every table that has such a column.
func (u Users) CreateFirstAdmin(ctx context.Context, admin User) error {
	owned, err := u.ownedTables(ctx)
	if err != nil {
		return err
	}
	return u.db.serially(ctx, usersLock, func(tx *sql.Tx) error {
		var exists bool
		if err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM users)`).Scan(&exists); err != nil {
			return err
		} else if exists {
			return ErrNotFirst
		}
		for _, table := range owned {
			if err := exec(ctx, tx, `UPDATE "`+table+`" SET owner = $1 WHERE owner = ''`,
				admin.ID); err != nil { //nolint:gosec // our own schema's name
				return err
			}
		}
		return insertUser(ctx, tx, admin)
	})
}

func (u Users) ownedTables(ctx context.Context) ([]string, error) {
	query := `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'owner'`
	if u.db.postgres {
		query = `SELECT table_name FROM information_schema.columns WHERE table_schema = current_schema() AND column_name = 'owner'`
	}
	return collect(ctx, u.db, one[string], query)
}

func insertUser(ctx context.Context, tx *sql.Tx, user User) error {
	err := tx.QueryRowContext(ctx,
		`INSERT INTO users (id, name, admin, password_hash, created_at) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name) DO NOTHING RETURNING id`,
		user.ID, user.Name, user.Admin, user.PasswordHash, user.CreatedAt.UnixMilli()).Scan(new(string))
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNameTaken
	}
	return err
}

// SetAdmin makes a user an admin, or no longer one, in which case their invitations end.
func (u Users) SetAdmin(ctx context.Context, id string, admin bool) error {
	return u.db.withdraw(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `UPDATE users SET admin = $2 WHERE id = $1 RETURNING id`, id, admin).Scan(new(string)); err != nil ||
			admin {
			return err
		}
		if err := exec(ctx, tx, `DELETE FROM invitations WHERE invited_by = $1`, id); err != nil {
			return err
		}
		return requireAdmin(ctx, tx)
	})
}

// Delete removes an account with its credentials and invitations. Its work stays.
func (u Users) Delete(ctx context.Context, id string) error {
	return u.db.withdraw(ctx, func(tx *sql.Tx) error {
		var name string
		if err := tx.QueryRowContext(ctx, `DELETE FROM users WHERE id = $1 RETURNING name`, id).Scan(&name); err != nil {
			return err
		}
		if err := rememberRemoved(ctx, tx, id, name); err != nil {
			return err
		}
		if err := exec(ctx, tx, `DELETE FROM invitations WHERE resets = $1`, id); err != nil {
			return err
		}
		return requireAdmin(ctx, tx)
	})
}

func requireAdmin(ctx context.Context, tx *sql.Tx) error {
	err := tx.QueryRowContext(ctx, `SELECT id FROM users WHERE admin LIMIT 1`).Scan(new(string))
	if errors.Is(err, sql.ErrNoRows) {
		return ErrLastAdmin
	}
	return err
}

// SetPassword also ends the user's reset link, and their browser logins except the one to keep.
func (u Users) SetPassword(ctx context.Context, id, hash, keep string) error {
	return u.db.withdraw(ctx, func(tx *sql.Tx) error {
		if err := exec(ctx, tx, `UPDATE users SET password_hash = $2 WHERE id = $1`, id, hash); err != nil {
			return err
		}
		if err := exec(ctx, tx, `DELETE FROM invitations WHERE resets = $1`, id); err != nil {
			return err
		}
		return exec(ctx, tx, `DELETE FROM credentials WHERE user_id = $1 AND kind = $2 AND id <> $3`, id, KindLogin, keep)
	})
}

// HandOn changes the owner of some sessions and workspaces, all or none. The new owner keeps their default workspace.
func (u Users) HandOn(ctx context.Context, from, to string, ids []string) error {
	return u.db.serially(ctx, usersLock, func(tx *sql.Tx) error {
		for _, id := range ids {
			for _, change := range []string{`sessions SET owner = $1, operation = ''`, `workspaces SET owner = $1, chosen_at = -1`} {
				if err := exec(ctx, tx, `UPDATE `+change+` WHERE id = $2 AND owner = $3`, to, id, from); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

const withdrawals = "withdrawals"

// withdraw runs a change that may take someone's access away, and tells every node.
func (d *database) withdraw(ctx context.Context, change func(*sql.Tx) error) error {
	defer d.watchers.wake(settingTopic(withdrawals))
	return orNotFound(d.serially(ctx, usersLock, func(tx *sql.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return d.announce(ctx, tx, settingTopic(withdrawals))
	}))
}

// FollowWithdrawals calls recheck whenever someone may have lost access, on any node, until ctx ends.
func (u Users) FollowWithdrawals(ctx context.Context, recheck func(context.Context)) {
	Settings(u).Follow(ctx, withdrawals, recheck)
}
