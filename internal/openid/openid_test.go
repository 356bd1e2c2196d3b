package openid_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/openid"
)

type object = map[string]any

// signIn has a stand-in give an ID token with these claims, which no sound provider could be made to. The studio's tests use a real one.
func signIn(t *testing.T, claims object, forged bool) (openid.Person, error) {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	described := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "1", Algorithm: oidc.ES256}}, Algorithms: []string{oidc.ES256},
	}
	if forged {
		key, _ = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	}
	all := object{"aud": "eveable", "sub": "1", "exp": time.Now().Add(time.Minute).Unix(), "email": "bo@kiln.example", "email_verified": true}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			described.ServeHTTP(w, r)
			return
		}
		maps.Copy(all, claims)
		encoded, _ := json.Marshal(all)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{"access_token": "a", "id_token": oidctest.SignIDToken(key, "1", oidc.ES256, string(encoded))})
	}))
	defer server.Close()
	described.SetIssuer(server.URL)
	settings := config.OpenID{Issuer: server.URL + "/", ClientID: "eveable", Name: "Kiln", Domains: []string{"kiln.example"}}
	provider := openid.New(settings, "http://127.0.0.1")
	attempt, _, err := provider.Begin(t.Context())
	require.NoError(t, err)
	all["iss"], all["nonce"] = server.URL, attempt.Nonce
	_, err = provider.Finish(t.Context(), attempt, openid.Reply{State: "another", Code: "a"})
	require.ErrorIs(t, err, openid.ErrOtherAttempt)
	return provider.Finish(t.Context(), attempt, openid.Reply{State: attempt.State, Code: "a"})
}

func TestATokenThatIsNotForThisSignInIsRefused(t *testing.T) {
	for _, claims := range []object{
		{"nonce": "another"}, {"nonce": ""}, {"aud": "another"}, {"aud": []string{"eveable", "another"}, "azp": "another"},
		{"iss": "https://other.example"}, {"exp": 1}, {"sub": ""},
	} {
		_, err := signIn(t, claims, false)
		assert.ErrorContains(t, err, "could not be verified", claims)
	}
	_, err := signIn(t, nil, true)
	assert.ErrorContains(t, err, "could not be verified")
}

func TestOnlyAVerifiedAddressAtExactlyAListedDomainIsListed(t *testing.T) {
	for listed, cases := range map[bool][]object{
		true: {nil, {"email": "Bo@KILN.example"}, {"email_verified": "true"}},
		false: {
			{"email_verified": false}, {"email_verified": "false"}, {"email_verified": nil}, {"email": "bo@sub.kiln.example"},
			{"email": "bo@kiln.example.net"}, {"email": "bo@kiln.example@other.example"}, {"email": "bo@\u212Ailn.example"}, {"email": ""},
		},
	} {
		for _, claims := range cases {
			person, err := signIn(t, claims, false)
			require.NoError(t, err)
			assert.Equal(t, listed, person.Listed, claims)
		}
	}
}

func TestAProviderThatIsDownIsNamedWithoutItsAddress(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	provider := openid.New(config.OpenID{Issuer: server.URL, Name: "Kiln"}, "")
	_, _, err := provider.Begin(t.Context())
	assert.EqualError(t, err, "Kiln could not be reached; an admin finds the cause in the service's log")
	assert.ErrorContains(t, provider.Check(t.Context()), server.URL)
}
