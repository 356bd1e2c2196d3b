// Package account is who may use a shared server: users, their passwords, logins, tokens and invitations.
package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base32"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
)

// explain puts the store's refusals in words. Missing names what ErrNotFound means here.
func explain(err error, missing string) error {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return refusal.New(http.StatusNotFound, "there is no such %s", missing)
	case errors.Is(err, store.ErrNameTaken), errors.Is(err, store.ErrNotFirst), errors.Is(err, store.ErrLastAdmin),
		errors.Is(err, store.ErrIdentityTaken):
		return refusal.New(http.StatusConflict, "%v", err)
	}
	return err
}

// Accounts is safe for concurrent use. All that it knows is in the store, so every node agrees.
type Accounts struct {
	// Now is the clock.
	Now     func() time.Time
	Passes  Passes
	Streams Streams

	store *store.Store
	vault *vault.Vault
	// shared says that other nodes use the store.
	shared  bool
	on      atomic.Bool
	guesses guesses
}

// Open turns accounts on if they are wanted, or if one exists.
func Open(ctx context.Context, database *store.Store, secrets *vault.Vault, wanted bool) (*Accounts, error) {
	a := &Accounts{Now: time.Now, store: database, vault: secrets, shared: database.Postgres() != nil}
	now := func() time.Time { return a.Now() }
	a.Passes, a.guesses = Passes{database.Credentials(), secrets, now}, guesses{database.Guesses(), secrets, now}
	a.Streams = Streams{store: database, now: now}
	exist, err := a.Exist(ctx)
	a.on.Store(wanted || exist)
	return a, err
}

// Exist reports whether the first admin has been made.
func (a *Accounts) Exist(ctx context.Context) (bool, error) {
	_, err := a.store.Users().OldestAdmin(ctx)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// On reports whether callers must say who they are. Another node can turn that on, and nothing turns it off.
func (a *Accounts) On(ctx context.Context) (bool, error) {
	if a.on.Load() || !a.shared {
		return a.on.Load(), nil
	}
	exist, err := a.Exist(ctx)
	if exist {
		a.on.Store(true)
	}
	return exist, err
}

// SetupCode makes the first admin, and is empty when there is none to make. It follows from the secret key, which nodes share.
func (a *Accounts) SetupCode(ctx context.Context) (string, error) {
	if exist, err := a.Exist(ctx); exist || err != nil || !a.on.Load() {
		return "", err
	}
	code := base32.StdEncoding.EncodeToString(a.vault.Derive("set-up code"))
	return strings.Join([]string{code[:5], code[5:10], code[10:15], code[15:20]}, "-"), nil
}

// SetUp makes the first admin, who inherits the work done without accounts. Peer is the caller's address.
func (a *Accounts) SetUp(ctx context.Context, code, name, password, peer string) (store.User, error) {
	want, err := a.SetupCode(ctx)
	if err != nil {
		return store.User{}, err
	} else if want == "" {
		return store.User{}, explain(store.ErrNotFirst, "")
	}
	bare := strings.NewReplacer("-", "", " ", "").Replace
	err = a.guesses.try(ctx, peer, "", func() error {
		if !Same(bare(strings.ToUpper(strings.TrimSpace(code))), bare(want)) {
			return refusal.New(http.StatusForbidden, "that is not the set-up code; `eveable serve` prints it when it starts")
		}
		return nil
	})
	if err != nil {
		return store.User{}, err
	}
	admin, err := a.newUser(ctx, name, password, true)
	if err != nil {
		return admin, err
	}
	return admin, explain(a.store.Users().CreateFirstAdmin(ctx, admin), "")
}

// validName is a plain name, or an email address with any of the signs that one may have.
var validName = regexp.MustCompile(`^(?:[\pL\pN][\pL\pM\pN._@+'-]{0,63}|` +
	`[\pL\pM\pN.!#$%&'*+/=?^_\x60{|}~-]{1,64}@[\pL\pN][\pL\pM\pN.-]{0,188})$`)

// plainName makes names that differ only in case or encoding the same. Phones curl an apostrophe as it is typed.
func plainName(name string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))), "’", "'")
}

// namedUser has no password, and so none that matches.
func (a *Accounts) namedUser(name string, admin bool) (store.User, error) {
	user := store.User{ID: newID("user"), Name: plainName(name), Admin: admin, CreatedAt: a.Now().UTC().Truncate(time.Millisecond)}
	if !validName.MatchString(user.Name) {
		return user, refusal.New(http.StatusBadRequest,
			"a user name is an email address, or up to 64 letters, digits, dots and hyphens without spaces")
	}
	return user, nil
}

func (a *Accounts) newUser(ctx context.Context, name, password string, admin bool) (store.User, error) {
	user, err := a.namedUser(name, admin)
	if err == nil {
		user.PasswordHash, err = hashNew(ctx, password)
	}
	return user, err
}

// Users lists the accounts.
func (a *Accounts) Users(ctx context.Context) ([]store.User, error) { return a.store.Users().List(ctx) }

// Named finds an account by its name, however that is typed, or gives store.ErrNotFound.
func (a *Accounts) Named(ctx context.Context, name string) (store.User, error) {
	return a.store.Users().Named(ctx, plainName(name))
}

// SetAdmin changes a user's role. The last admin stays one.
func (a *Accounts) SetAdmin(ctx context.Context, id string, admin bool) error {
	return explain(a.store.Users().SetAdmin(ctx, id, admin), "user")
}

// Remove ends an account. Its work stays, where admins see it.
func (a *Accounts) Remove(ctx context.Context, id string) error {
	return explain(a.store.Users().Delete(ctx, id), "user")
}

func newID(kind string) string { return kind + "_" + strings.ToLower(rand.Text()) }

// digest needs no salt or stretching for what it is given here: random secrets of 130 bits.
func digest(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Same compares secrets in a time that says nothing of them.
func Same(given, want string) bool {
	return subtle.ConstantTimeCompare([]byte(digest(given)), []byte(digest(want))) == 1
}
