package studio_test

import (
	"fmt"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/server/servertest"
)

func TestPeopleSignInThroughARealProviderInABrowser(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	issuer := fmt.Sprint("http://localhost:", free.Addr().(*net.TCPAddr).Port) // Another site than the studio's, as a provider is.
	service := servertest.Start(t, servertest.Options{Values: config.Values{
		"EVEABLE_ACCOUNTS": "true", "EVEABLE_OIDC_ISSUER": issuer, "EVEABLE_OIDC_CLIENT_ID": "eveable",
		"EVEABLE_OIDC_CLIENT_SECRET": "a secret+with/signs", "EVEABLE_OIDC_NAME": "Kiln ID", "EVEABLE_OIDC_DOMAINS": "kiln.example",
	}})
	code, err := service.Accounts().SetupCode(t.Context())
	require.NoError(t, err)
	_, err = service.Accounts().SetUp(t.Context(), code, "ada@kiln.example", "a long enough phrase", "")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	browse(t, service, "openid.mjs", "ISSUER="+issuer, "CLIENT_SECRET="+service.Values["EVEABLE_OIDC_CLIENT_SECRET"])

	users, err := service.Accounts().Users(t.Context())
	require.NoError(t, err)
	var names []string
	for _, user := range users {
		names = append(names, user.Name)
	}
	assert.Equal(t, []string{"ada@kiln.example", "cy@guest.example"}, names)
}
