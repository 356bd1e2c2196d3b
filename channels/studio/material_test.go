package studio_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/instructions"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/server/servertest"
)

func TestAMenuABrandAndInstructionsWithNoModelInABrowser(t *testing.T) {
	service := servertest.Start(t, servertest.Options{NoModel: true})
	browse(t, service, "material.mjs", "FILES=../../internal/material/testdata")

	sessions, err := service.Agent.Store.Sessions().List(t.Context(), "")
	require.NoError(t, err)
	require.Len(t, sessions, 1)
	state, err := service.Agent.Store.Sessions().State(t.Context(), sessions[0].ID)
	require.NoError(t, err)
	site := state.Versions[0].Source.Site
	assert.Equal(t, "The Copper Kettle", site.Name)
	assert.Equal(t, "#8a3b12", site.Palette.Primary)
	assert.Regexp(t, `^logo-\w+\.svg$`, site.Logo)
	items := state.Versions[0].Source.Brief.Material[0].Items()
	require.Len(t, items, 16)
	for _, item := range items {
		assert.Contains(t, model.JSON(site), model.JSON(item))
	}
	text, err := instructions.Of(t.Context(), service.Agent.Store, sessions[0].ID)
	require.NoError(t, err)
	assert.Equal(t, "Call them guests.", text)
}
