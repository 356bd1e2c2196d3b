package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent/onpage"
	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/starter"
)

func TestAnElementIsLocatedAndItsEditsAreTriedAndRefused(t *testing.T) {
	u := start(t, servertest.Options{})
	u.create(api.Message{Text: servertest.Prompt})
	files, err := starter.NewApp(spec.Brief{})
	require.NoError(t, err)
	files["app/page.tsx"] = []byte("export default ({ who }) => (\n  <h1>Hello, {who}</h1>\n);\n")
	u.seedVersion(1, files)

	editable := u.get("/versions/1/editable")
	assert.Equal(t, "app", editable.Get("kind").Str)
	assert.Equal(t, "[]", editable.Get("sections").Raw)
	place := u.expect(http.StatusOK, "POST /versions/1/locate", map[string]any{"tag": "h1", "text": "Hello, Ann", "offset": 9})
	assert.Equal(t, "Hello,", place.Get("text").Str)
	assert.Equal(t, "Source: app/page.tsx:2", place.Get("context").Str)

	edits := api.PageEdits{Edits: []onpage.Edit{
		{Op: onpage.OpTheme, Theme: &onpage.Theme{Corners: "round"}}, {Op: onpage.OpText, Target: place.Get("target").Str, Text: "Hi"},
	}}
	assert.Contains(t, u.expect(http.StatusOK, "POST /versions/1/edits/try", edits).Get("css").Str, "--radius: 1.25rem;")
	edits.Edits[1].Text = ""
	assert.Contains(t, u.expect(http.StatusUnprocessableEntity, "POST /versions/1/edits", edits).Body, "cannot be left empty")
	u.expect(http.StatusNotFound, "POST /versions/2/edits", edits)
	u.expect(http.StatusUnprocessableEntity, "GET /versions/1/editable/samples", nil)
}
