package account_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/openid"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/store/storetest"
)

func listed(subject, email string) openid.Person {
	return openid.Person{Issuer: "https://id.example", Subject: subject, Email: email, Verified: true, Listed: true}
}

func (a *team) enter(person openid.Person, code string) (store.User, error) {
	return a.Identities().Enter(a.ctx, person, code)
}

func (a *team) link(user store.User, person openid.Person) error {
	login := must(a.Authenticate(a.ctx, store.KindLogin, must(a.NewLogin(a.ctx, user, "A browser"))))
	require.NoError(a.t, a.Identities().MayLink(a.ctx, login, password, peer))
	return a.Identities().Link(a.ctx, login.ID, person)
}

func TestNobodyEntersByAProviderBeforeTheFirstAdmin(t *testing.T) {
	assert.Equal(t, http.StatusConflict, statusOf(open(t, storetest.Open(t), true).enter(listed("1", "bo@example.com"), "")))
}

func TestAnAccountBelongsToASubjectAndNeverToAnAddress(t *testing.T) {
	withAdmin(t, func(t *testing.T, a *team) {
		bo := must(a.enter(listed("1", "Bo@example.com"), ""))
		assert.Equal(t, "bo@example.com", bo.Name)
		assert.False(t, bo.Admin)
		assert.Equal(t, bo.ID, must(a.enter(openid.Person{Issuer: "https://id.example", Subject: "1", Email: "new@other.example"}, "")).ID)
		assert.Equal(t, http.StatusConflict, statusOf(a.enter(listed("2", "bo@example.com"), "")))
		assert.Equal(t, http.StatusForbidden, statusOf(a.enter(openid.Person{Issuer: "https://other.example", Subject: "1"}, "")))
		assert.Equal(t, http.StatusUnauthorized, statusOf(a.Verify(a.ctx, bo.Name, "", peer)))
		assert.Equal(t, http.StatusConflict, status(a.Identities().Unlink(a.ctx, bo.ID)), "it is the only way in")

		cy, code := a.invited("cy@example.com"), a.code(a.Invite(a.ctx, a.admin.ID, "", true))
		assert.Equal(t, http.StatusConflict, statusOf(a.enter(listed("3", cy.Name), code)))
		unverified := must(a.enter(openid.Person{Issuer: "https://id.example", Subject: "4", Email: "dee@example.com"}, code))
		assert.Equal(t, "dee", unverified.Name)
		assert.True(t, unverified.Admin)
		assert.Equal(t, http.StatusNotFound, statusOf(a.enter(listed("5", "eve@example.com"), code)), "it is spent")

		assert.Equal(t, http.StatusConflict, status(a.link(cy, listed("1", "bo@example.com"))))
		token, _ := a.token(cy, 0)
		assert.Equal(t, http.StatusForbidden, status(a.Identities().MayLink(a.ctx, token, password, peer)))
		require.NoError(t, a.link(cy, listed("3", "cyrus@example.com")))
		assert.Equal(t, cy.ID, must(a.enter(listed("3", "cyrus@example.com"), "")).ID)

		reset := a.code(a.OfferReset(a.ctx, a.admin.ID, cy.ID))
		assert.Equal(t, http.StatusNotFound, statusOf(a.enter(listed("6", "fay@example.com"), reset)))
		must(a.Join(a.ctx, reset, "", password))
		assert.Equal(t, http.StatusForbidden, statusOf(a.enter(listed("3", "cyrus@example.com"), "")), "a reset ends every other way in")
	})
}

func TestARemovedUserComesBackOnlyByAnInvitation(t *testing.T) {
	withAdmin(t, func(t *testing.T, a *team) {
		bo, cy, dee := must(a.enter(listed("1", "bo@example.com"), "")), a.invited("cy@example.com"), a.invited("dee")
		require.NoError(t, a.link(dee, listed("3", "dee@example.com")))
		require.NoError(t, a.Identities().Unlink(a.ctx, dee.ID))
		for _, user := range []store.User{bo, cy, dee} {
			require.NoError(t, a.Remove(a.ctx, user.ID))
		}
		for _, person := range []openid.Person{
			listed("1", "renamed@example.com"), listed("9", "BO@example.com"), listed("2", "cy@example.com"), listed("3", "dee@example.com"),
		} {
			_, err := a.enter(person, "")
			assert.ErrorContains(t, err, "has been removed", person.Email)
		}
		assert.Len(t, must(a.Users(a.ctx)), 1)

		again := must(a.enter(listed("1", "bo@example.com"), a.code(a.Invite(a.ctx, a.admin.ID, "", false))))
		assert.NotEqual(t, bo.ID, again.ID)
		assert.Equal(t, again.ID, must(a.enter(listed("1", "bo@example.com"), "")).ID)
	})
}
