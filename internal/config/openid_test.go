package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAProviderIsReadAsPeoplePasteItAndRefusedIfUnsafe(t *testing.T) {
	parsed := parse(t, Values{
		"EVEABLE_OIDC_ISSUER": "https://id.example/realms/a/.well-known/openid-configuration", "EVEABLE_OIDC_CLIENT_ID": "eveable",
		"EVEABLE_OIDC_CLIENT_SECRET": "a client's secret", "EVEABLE_OIDC_DOMAINS": "@Example.com, example.org",
	})
	assert.Equal(t, "https://id.example/realms/a", parsed.Team.OpenID.Issuer)
	assert.Equal(t, []string{"example.com", "example.org"}, parsed.Team.OpenID.Domains)
	assert.Equal(t, "[redacted]", parsed.Redact("a client's secret"))

	for _, c := range []struct{ issuer, client, domains, want string }{
		{"http://id.example", "eveable", "", "ISSUER must be"},
		{"", "eveable", "", "ISSUER must be"},
		{"http://127.0.0.1:9", "", "", "CLIENT_ID must be"},
		{"https://id.example", "eveable", "*.example.com", "DOMAINS must be"},
	} {
		_, err := Parse(Values{"EVEABLE_OIDC_ISSUER": c.issuer, "EVEABLE_OIDC_CLIENT_ID": c.client, "EVEABLE_OIDC_DOMAINS": c.domains})
		assert.ErrorContains(t, err, c.want)
	}
}
