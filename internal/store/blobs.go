package store

import (
	"context"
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

// Setting reads a value that belongs to the whole installation.
func (s *Store) Setting(ctx context.Context, name string) (value []byte, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT value FROM settings WHERE name = $1`, name).Scan(&value)
	return value, orNotFound(err)
}

// PutSetting stores a value that belongs to the whole installation.
func (s *Store) PutSetting(ctx context.Context, name string, value []byte) error {
	_, err := s.db.ExecContext(ctx,
		`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
	return err
}
