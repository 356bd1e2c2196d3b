package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/model"
)

// ErrTooFast means that a link has brought as many comments in the last minute as it may.
var ErrTooFast = errors.New("too many comments in a minute")

// Pin is the place that a comment is about.
type Pin struct {
	Path     string `json:"path,omitempty" doc:"The page in the preview. / if absent."`
	Selector string `json:"selector,omitempty" doc:"The element, in CSS. Without it, the comment is about the whole page."`
	Tag      string `json:"tag,omitempty"`
	Text     string `json:"text,omitempty" doc:"What the element said."`
	Section  string `json:"section,omitempty" doc:"The nearest heading."`
}

// Comment is what a client wrote about a preview.
type Comment struct {
	ID        string    `json:"id"`
	Number    int       `json:"number" doc:"What its pin shows."`
	Author    string    `json:"author" doc:"The name that the client typed, which nothing checks."`
	Text      string    `json:"text"`
	Pin       Pin       `json:"pin"`
	Version   int       `json:"version" doc:"The version that was in the preview."`
	Resolved  bool      `json:"resolved"`
	InputID   string    `json:"inputId,omitempty" doc:"Set once it was sent as an edit."`
	CreatedAt time.Time `json:"createdAt"`
}

// Comments are one session's.
type Comments struct {
	db        *database
	sessionID string
}

// Comments gives a session's.
func (s *Store) Comments(sessionID string) Comments { return Comments{s.db, sessionID} }

const selectComments = `SELECT id, number, author, words, pin, version, resolved, input_id, created_at FROM comments
	WHERE session_id = $1 AND `

func scanComment(row scanner) (found Comment, err error) {
	var pin []byte
	if err := row.Scan(&found.ID, &found.Number, &found.Author, &found.Text, &pin, &found.Version, &found.Resolved, &found.InputID,
		instant{&found.CreatedAt}); err != nil {
		return found, orNotFound(err)
	}
	return found, errs.While("reading a comment's pin", json.Unmarshal(pin, &found.Pin))
}

// Add stores one that came by a link, and gives its number. All nodes count against the limits together.
func (c Comments) Add(ctx context.Context, linkID string, added Comment, limit, perMinute int) (number int, _ error) {
	err := c.db.serially(ctx, "comments/"+c.sessionID, func(tx *sql.Tx) error {
		var recent int
		err := tx.QueryRowContext(ctx, `SELECT
			(SELECT COUNT(*) FROM comments WHERE session_id = $1 AND link_id = $2 AND created_at > $3),
			(SELECT COALESCE(MAX(number), 0) + 1 FROM comments WHERE session_id = $1)
			FROM client_links WHERE session_id = $1 AND id = $2`,
			c.sessionID, linkID, added.CreatedAt.Add(-time.Minute).UnixMilli()).Scan(&recent, &number)
		if err != nil {
			return err
		} else if recent >= perMinute {
			return ErrTooFast
		}
		err = exec(ctx, tx, `INSERT INTO comments (id, session_id, link_id, number, author, words, pin, version, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			added.ID, c.sessionID, linkID, number, added.Author, added.Text, model.JSON(added.Pin), added.Version, added.CreatedAt.UnixMilli())
		if err != nil {
			return err
		}
		return within(ctx, tx, "comments", c.sessionID, limit)
	})
	return number, orNotFound(err)
}

// List lists those that came by a link, or all if linkID is empty, the oldest first.
func (c Comments) List(ctx context.Context, linkID string) ([]Comment, error) {
	return collect(ctx, c.db, scanComment, selectComments+`($2 = '' OR link_id = $2) ORDER BY number`, c.sessionID, linkID)
}

// Find finds one by its id.
func (c Comments) Find(ctx context.Context, id string) (Comment, error) {
	return scanComment(c.db.QueryRowContext(ctx, selectComments+`id = $2`, c.sessionID, id))
}

// Resolve marks one as dealt with, or opens it again.
func (c Comments) Resolve(ctx context.Context, id string, resolved bool) error {
	return c.change(ctx, `UPDATE comments SET resolved = $3`, id, resolved)
}

// MarkSent records the input that one became.
func (c Comments) MarkSent(ctx context.Context, id, inputID string) error {
	return c.change(ctx, `UPDATE comments SET input_id = $3`, id, inputID)
}

// Delete removes one.
func (c Comments) Delete(ctx context.Context, id string) error {
	return c.change(ctx, `DELETE FROM comments`, id)
}

func (c Comments) change(ctx context.Context, statement, id string, values ...any) error {
	values = append([]any{c.sessionID, id}, values...)
	changed, err := changedAny(c.db.ExecContext(ctx, statement+` WHERE session_id = $1 AND id = $2`, values...))
	if err == nil && !changed {
		return ErrNotFound
	}
	return err
}
