package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/eveable/eveable/internal/session"
)

const upsertBlob = `INSERT INTO blobs (session_id, name, data) VALUES ($1, $2, $3)
	ON CONFLICT (session_id, name) DO UPDATE SET data = excluded.data`

// PutBlobs stores bytes under names within a session, all or nothing, replacing what the names held.
func (s *Store) PutBlobs(ctx context.Context, id string, blobs map[string][]byte) error {
	_, err := s.Append(ctx, id, Write{Blobs: blobs})
	return err
}

// Blob reads what PutBlobs or a Write stored.
func (s *Store) Blob(ctx context.Context, id, name string) (data []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT data FROM blobs WHERE session_id = $1 AND name = $2`, id, name).Scan(&data)
	return data, orNotFound(err)
}

// ChangeBlob replaces a blob with what change makes of it, with no other write between. A missing one is given as nil.
func (s *Store) ChangeBlob(ctx context.Context, id, name string, change func(old []byte) ([]byte, error)) error {
	_, err := s.Append(ctx, id, Write{Also: func(tx *sql.Tx, _ session.Summary) error {
		data, err := changed(tx.QueryRowContext(ctx, `SELECT data FROM blobs WHERE session_id = $1 AND name = $2`, id, name), change)
		if err == nil {
			_, err = tx.ExecContext(ctx, upsertBlob, id, name, data)
		}
		return err
	}})
	return err
}

func changed(row scanner, change func(old []byte) ([]byte, error)) ([]byte, error) {
	var old []byte
	if err := row.Scan(&old); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	return change(old)
}

// Setting reads a value that belongs to the whole installation.
func (s *Store) Setting(ctx context.Context, name string) (value []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT value FROM settings WHERE name = $1`, name).Scan(&value)
	return value, orNotFound(err)
}

// PutSetting stores a value that belongs to the whole installation.
func (s *Store) PutSetting(ctx context.Context, name string, value []byte) error {
	return s.ChangeSetting(ctx, name, func([]byte) ([]byte, error) { return value, nil })
}

// ChangeSetting is ChangeBlob for a setting.
func (s *Store) ChangeSetting(ctx context.Context, name string, change func(old []byte) ([]byte, error)) error {
	return s.serially(ctx, settingTopic(name), func(tx *sql.Tx) error {
		value, err := changed(tx.QueryRowContext(ctx, `SELECT value FROM settings WHERE name = $1`, name), change)
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
		}
		if err != nil {
			return err
		}
		return s.announce(ctx, tx, settingTopic(name))
	})
}

// FollowSetting calls reread at once, and whenever another node may have changed a setting, until ctx ends.
func (s *Store) FollowSetting(ctx context.Context, name string, reread func(context.Context)) {
	news, stop := s.watchers.watch(settingTopic(name))
	defer stop()
	for {
		reread(Patient(ctx))
		select {
		case <-news:
		case <-ctx.Done():
			return
		}
	}
}

func settingTopic(name string) string { return "setting/" + name }
