package main

import (
	"net/http/httptest"
	"testing"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/config"
)

func TestDoctorAsksTheSignInProviderAndNamesTheRedirect(t *testing.T) {
	current, provider := config.Config{PublicURL: "https://eveable.example"}, &oidctest.Server{}
	assert.Empty(t, checkOpenID(t.Context(), current))
	server := httptest.NewServer(provider)
	defer server.Close()
	current.Team.OpenID.Issuer = server.URL

	provider.SetIssuer("https://other.example")
	wrong := checkOpenID(t.Context(), current)[0]
	assert.False(t, wrong.OK)
	assert.Contains(t, wrong.Detail, "https://other.example")

	provider.SetIssuer(server.URL)
	right := checkOpenID(t.Context(), current)[0]
	assert.True(t, right.OK)
	assert.Contains(t, right.Detail, "https://eveable.example/sign-in/callback")
}
