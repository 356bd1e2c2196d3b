package account

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/eveable/eveable/internal/openid"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

var (
	errRemoved   = refusal.New(http.StatusForbidden, "your account here has been removed; ask an admin for an invitation")
	errUninvited = refusal.New(http.StatusForbidden,
		"you have no account here yet; ask an admin for an invitation or, if you have a password, sign in and link this under Your account")
)

const linkFirst = "sign in with its password, and link this under Your account"

// Identities decides which account someone from an OpenID Connect provider gets. An email address never chooses one.
type Identities struct{ accounts *Accounts }

// Identities gives them.
func (a *Accounts) Identities() Identities { return Identities{a} }

func identityOf(person openid.Person) store.Identity {
	return store.Identity{Issuer: person.Issuer, Subject: person.Subject, Label: label(cmp.Or(person.Email, person.Username, person.Subject))}
}

// Enter gives a person's account. One who has none gets one by an invitation's code, or by a listed domain.
func (i Identities) Enter(ctx context.Context, person openid.Person, code string) (store.User, error) {
	database := i.accounts.store
	known, err := database.Identities().Find(ctx, person.Issuer, person.Subject)
	if errors.Is(err, store.ErrNotFound) || err == nil && !known.Linked && code != "" {
		return i.create(ctx, person, code)
	} else if err != nil {
		return store.User{}, err
	}
	user, err := database.Users().Find(ctx, known.UserID)
	if errors.Is(err, store.ErrNotFound) {
		return store.User{}, errRemoved
	} else if err == nil && !known.Linked {
		return store.User{}, refusal.New(http.StatusForbidden, "this sign-in is no longer linked to your account; "+linkFirst)
	}
	return user, err
}

func (i Identities) create(ctx context.Context, person openid.Person, code string) (user store.User, err error) {
	a := i.accounts
	var invitation store.Invitation
	if exist, err := a.Exist(ctx); err != nil {
		return user, err
	} else if !exist {
		return user, refusal.New(http.StatusConflict, "the first admin is made with the set-up code")
	} else if code == "" && !person.Listed {
		return user, errUninvited
	}
	if code != "" {
		invitation, err = i.Invitation(ctx, code)
		if err != nil {
			return user, err
		}
	}
	user, err = a.namedUser(nameFor(person), invitation.Admin)
	if err != nil {
		return user, refusal.New(http.StatusUnprocessableEntity,
			"the provider gave no usable name or email address; join with a password, and link this under Your account")
	}
	switch err := a.store.Identities().CreateUser(ctx, identityOf(person), user, invitation.ID); {
	case errors.Is(err, store.ErrNameTaken):
		return user, refusal.New(http.StatusConflict, "there is an account named %s already; if it is yours, "+linkFirst, user.Name)
	case errors.Is(err, store.ErrRemoved):
		return user, errRemoved
	case errors.Is(err, store.ErrNotFound):
		return user, errNoInvitation
	default:
		return user, explain(err, "")
	}
}

// Invitation finds one that makes an account. A link that resets a password does not.
func (i Identities) Invitation(ctx context.Context, code string) (store.Invitation, error) {
	invitation, err := i.accounts.Invitation(ctx, code)
	if err == nil && invitation.Resets != "" {
		err = errNoInvitation
	}
	return invitation, err
}

// nameFor is an email address only if that is verified, since colleagues share projects by name.
func nameFor(person openid.Person) string {
	if person.Verified {
		return person.Email
	}
	name, _, _ := strings.Cut(plainName(cmp.Or(person.Username, person.Email)), "@")
	return strings.Join(strings.Fields(name), ".")
}

// MayLink asks for the password, so that someone at an open browser cannot give themselves a way back in.
func (i Identities) MayLink(ctx context.Context, by store.Credential, password, peer string) error {
	if by.Kind != store.KindLogin {
		return refusal.New(http.StatusForbidden, "link a sign-in from a browser, and not with a token")
	}
	_, err := i.accounts.verify(ctx, by.User.Name, password, peer, refusal.New(http.StatusForbidden, "the password is wrong"))
	return err
}

// Link lets a person sign in to the account of a login that passed MayLink.
func (i Identities) Link(ctx context.Context, loginID string, person openid.Person) error {
	return explain(i.accounts.store.Identities().Link(ctx, identityOf(person), loginID), "login")
}

// SignIns are the ways into an account.
type SignIns struct {
	Password bool            `json:"password"`
	Identity *store.Identity `json:"identity,omitempty"`
}

// Of gives a user's.
func (i Identities) Of(ctx context.Context, userID string) (SignIns, error) {
	user, err := i.accounts.store.Users().Find(ctx, userID)
	if err != nil {
		return SignIns{}, explain(err, "user")
	}
	ways := SignIns{Password: user.PasswordHash != ""}
	identity, err := i.accounts.store.Identities().Of(ctx, userID)
	if errors.Is(err, store.ErrNotFound) {
		return ways, nil
	}
	ways.Identity = &identity
	return ways, err
}

// Unlink leaves a user with their password, and so needs them to have one.
func (i Identities) Unlink(ctx context.Context, userID string) error {
	if ways, err := i.Of(ctx, userID); err != nil {
		return err
	} else if !ways.Password {
		return refusal.New(http.StatusConflict, "this is your only way to sign in; an admin can send you a link that sets a password")
	}
	return i.accounts.store.Identities().Unlink(ctx, userID)
}
