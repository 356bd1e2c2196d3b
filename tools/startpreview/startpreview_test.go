package startpreview_test

import (
	"bytes"
	"context"
	"image/jpeg"
	"io"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps/appstest"
	"github.com/eveable/eveable/tools/startpreview"
)

func TestOnlyASoundVersionBecomesThePreview(t *testing.T) {
	project := appstest.New(t)
	app, address := project.App, appstest.Origin
	saved := map[string][]byte{}
	preview := func(dir string) (spec.PreviewResult, *spec.Failure) {
		tree := appstest.Tree(t, dir)
		result, failure, err := startpreview.Run(t.Context(), app, startpreview.Input{
			Tree: tree, PreviewURL: address, Show: project.Show(tree),
			Save: func(_ context.Context, picture []byte) (string, error) {
				id := strconv.Itoa(len(saved))
				saved[id] = picture
				return id, nil
			},
		})
		require.NoError(t, err)
		return result, failure
	}

	result, failure := preview("testdata/sound")
	require.Nil(t, failure)
	assert.Equal(t, spec.PreviewReady, result.Status)
	assert.Equal(t, address, result.PreviewURL)
	assert.True(t, result.PreviewHealthCheck.OK)
	assert.Equal(t, []string{"/", "/flawed", "/moved", "/posts/1", "/posts/2"}, result.Routes)
	assert.Equal(t, []string{
		"/account leads a visitor who is not signed in to /, and was not itself loaded.",
		"/orders/[id] was not loaded, as no page that a visitor can open links to it.",
		"What it loads from other websites (1 in all) was not checked, as the check has no internet.",
	}, result.Notes)
	var findings []string
	for _, finding := range result.Findings {
		findings = append(findings, finding.Route+" "+finding.Kind+" "+finding.Viewport+finding.Rule)
	}
	assert.ElementsMatch(t, []string{"/flawed overflow phone", "/flawed accessibility label", "/flawed dead-link ", "/flawed dead-link "},
		findings)
	require.Len(t, result.Screenshots, 10)
	for _, shot := range result.Screenshots {
		size, err := jpeg.DecodeConfig(bytes.NewReader(saved[shot.ID]))
		require.NoError(t, err)
		assert.Equal(t, map[string]int{"phone": 360, "desktop": 1280}[shot.Viewport], size.Width)
	}

	result, failure = preview("testdata/broken")
	require.NotNil(t, failure)
	assert.Equal(t, spec.GateBrowser, failure.Gate)
	assert.Equal(t, spec.PreviewFailed, result.Status)
	assert.Empty(t, result.PreviewURL)
	assert.Contains(t, saved, failure.ScreenshotID)
	assert.Contains(t, result.PreviewHealthCheck.Stdout, "/crash 200\n")
	for _, problem := range []string{
		"/ is still the starter's placeholder",
		"/crash threw an uncaught exception in the browser\nError: the cart is undefined",
		"/boundary crashed while rendering",
		"/hydration has a hydration error",
		"/server answered 500", "the orders table is missing",
		"/resources could not load a resource of its own\nGET /logo.png answered 404",
		"/resources got a server error\nPOST /api/stock answered 503",
		"/blank is blank",
	} {
		assert.Contains(t, failure.Log, problem)
	}

	response, err := (&http.Client{Transport: project.Preview}).Get(address)
	require.NoError(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Contains(t, string(page), "Harbour notes", "the last good preview is still up")
}
