// Package sharing is how others reach a project: colleagues as members, and clients by a link, through which they comment.
package sharing

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/eveable/eveable/internal/account"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

// What one project may have.
const (
	MaxMembers = 50
	MaxLinks   = 20
)

const (
	linkPrefix = "link_"
	// Most requests are over by then, and are spared a second look at who sent them.
	watchAfter = 250 * time.Millisecond
)

// ErrLinkEnded words a revoked link exactly as one that never was.
var ErrLinkEnded = refusal.New(http.StatusNotFound, "this link does not work any more; ask whoever sent it for a new one")

// A repository's session acts with its owner's access to the repository, and with their MCP servers.
var errRepository = refusal.New(http.StatusConflict, "a session about a repository cannot be shared")

// Project is the sharing of one session.
type Project struct {
	Store *store.Store
	Of    store.Session
}

// Invite makes the user with a name a member, or changes their role.
func (p Project) Invite(ctx context.Context, accounts *account.Accounts, name string, role store.Role) (store.Member, error) {
	switch on, err := accounts.On(ctx); {
	case err != nil:
		return store.Member{}, err
	case !on:
		return store.Member{}, refusal.New(http.StatusConflict, "colleagues need accounts, which are off on this server")
	case p.Of.Workspace != "":
		return store.Member{}, errRepository
	case role != store.Viewer && role != store.Editor:
		return store.Member{}, refusal.New(http.StatusBadRequest, "the role is editor or viewer, not %q", label(string(role)))
	}
	user, err := accounts.Named(ctx, name)
	if err == nil && user.ID == p.Of.Owner {
		return store.Member{}, refusal.New(http.StatusConflict, "%s owns this project", user.Name)
	} else if err == nil {
		err = p.Store.Members().Put(ctx, p.Of.ID, user.ID, role, MaxMembers)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = refusal.New(http.StatusNotFound, "nobody here has the user name %q; an admin can invite them to this server", label(name))
	}
	return store.Member{UserID: user.ID, Name: user.Name, Role: role}, orTooMany(err, MaxMembers, "members", "remove")
}

// NewLink makes a client link, whose code is never given again.
func (p Project) NewLink(ctx context.Context, maker, name string) (_ store.ClientLink, code string, _ error) {
	if p.Of.Workspace != "" {
		return store.ClientLink{}, "", errRepository
	}
	link := store.ClientLink{ID: newID(linkPrefix), Name: label(name), CreatedAt: now(), SessionID: p.Of.ID}
	code = rand.Text()
	return link, code, orTooMany(p.Store.ClientLinks().Create(ctx, link, maker, digest(code), MaxLinks), MaxLinks, "links", "revoke")
}

// IsLink tells the id of a client link from that of a login or a token.
func IsLink(id string) bool { return strings.HasPrefix(id, linkPrefix) }

// While gives a context that ends once check gives store.ErrNotFound. It is asked whenever any node has taken someone's access away.
func While(ctx context.Context, database *store.Store, check func(context.Context) error) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	watch := time.AfterFunc(watchAfter, func() {
		database.Users().FollowWithdrawals(ctx, func(ctx context.Context) {
			if errors.Is(check(ctx), store.ErrNotFound) {
				cancel()
			}
		})
	})
	return ctx, func() {
		watch.Stop()
		cancel()
	}
}

func orTooMany(err error, limit int, things, remedy string) error {
	if errors.Is(err, store.ErrTooMany) {
		return refusal.New(http.StatusConflict, "this project has %d %s, which is the limit; %s one first", limit, things, remedy)
	}
	return err
}

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()) }

// digest needs no salt for a random code of 130 bits.
func digest(code string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(code))) }

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
