package studio_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
)

func TestAProjectIsSharedCommentedOnAndDuplicatedInABrowser(t *testing.T) {
	const password = "a long enough phrase"
	service, ctx := servertest.Start(t, servertest.Options{Sandbox: true}), t.Context()
	scriptPlantShop(service.Model)
	chat, _ := service.Built("A site for my plant shop")
	service.Values["EVEABLE_ACCOUNTS"] = "true"
	service.Restart()
	accounts := service.Accounts()
	code, err := accounts.SetupCode(ctx)
	require.NoError(t, err)
	admin, err := accounts.SetUp(ctx, code, "ada", password, "peer")
	require.NoError(t, err)
	_, code, err = accounts.Invite(ctx, admin.ID, "", false)
	require.NoError(t, err)
	_, err = accounts.Join(ctx, code, "bo", password)
	require.NoError(t, err)

	headline := sitetest.Named("plant-shop").Site.Sections[0].Heading
	browse(t, service, "together.mjs", "PROJECT=/projects/"+chat.ID, "PASSWORD="+password, "HEADLINE="+headline,
		"REWORDED=Good plants, at your door")

	edits := service.Model.Requests("site_patch")
	require.Len(t, edits, 1)
	assert.Contains(t, edits[0].Last(), "“Could this say that we deliver?")
	assert.Contains(t, edits[0].Last(), `Selected h1 \"`+headline)
}
