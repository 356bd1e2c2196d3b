// Package instructions keeps a project's standing instructions.
package instructions

import (
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/store"
)

const (
	// Blob is where a session has them.
	Blob = "instructions"
	// MaxLength is in characters. They go with every call of a planner or a writer.
	MaxLength = 8000
)

// Of gives a session's, which may be empty.
func Of(ctx context.Context, stored *store.Store, sessionID string) (string, error) {
	text, err := store.Optional(stored.Blobs().Get(ctx, sessionID, Blob))
	return string(text), err
}

// Set replaces them. It refuses a text that redact would change.
func Set(ctx context.Context, stored *store.Store, sessionID, text string, redact func(string) string) error {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if length := utf8.RuneCountInString(text); length > MaxLength {
		return refusal.New(http.StatusRequestEntityTooLarge, "the instructions have %d characters, and the limit is %d", length, MaxLength)
	} else if redact(text) != text {
		return refusal.New(http.StatusUnprocessableEntity, "the instructions hold what looks like a password or a key; take it out")
	}
	return stored.Blobs().Change(ctx, sessionID, Blob, func(old []byte) ([]byte, error) {
		return append([]byte{}, text...), revision.Check(ctx, string(old))
	})
}
