package api_test

import (
	"encoding/base64"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

func TestDocumentsInstructionsAndTheBrandReachEveryPlannerAndWriter(t *testing.T) {
	u := start(t, servertest.Options{})
	const key = "ghp_" + "x7Kq2LmP9vRt4WzY8bNc3HdF6gJs1AeU5oXi"
	logo := []byte(`<svg viewBox="0 0 1 1" onload="run()"><circle r="1"/></svg>`)
	u.must(http.StatusUnprocessableEntity, "PUT /brand", api.BrandKit{Brand: spec.Brand{Primary: "bluish"}})
	unset := u.must(http.StatusOK, "GET /brand", nil).Get("revision").Str
	kit := u.must(http.StatusOK, "PUT /brand", api.BrandKit{
		Brand: spec.Brand{Primary: "AA2200", HeadingFont: "Oswald", Tone: "Dry and brief."}, NewLogo: logo,
	})
	outdated := servertest.Request(t, http.MethodPut, u.URL+api.Prefix+"/brand", "{}", "If-Match", unset)
	assert.Equal(t, http.StatusPreconditionFailed, outdated.Status)
	served := u.must(http.StatusOK, "GET /brand/logo", nil)
	assert.Equal(t, "image/svg+xml", served.Header.Get("Content-Type"))
	assert.Contains(t, served.Header.Get("Content-Security-Policy"), "sandbox")
	assert.NotContains(t, served.Body, "run()")

	menu := []byte("# Rye & Rise\n## Loaves\nRye £4.15\nSpelt £4.65\nBaguette £2.35\n\nOur token: " + key)
	u.create(api.Message{Uploads: []api.Upload{{Name: "menu.md", Data: menu}}})
	assert.Equal(t, "£4.65", u.get("/material").Get("material.0.priceList.0.items.1.price").Str)
	none := u.get("/instructions").Get("revision").Str
	u.expect(http.StatusUnprocessableEntity, "PUT /instructions", api.Instructions{Text: "Use " + key})
	u.expect(http.StatusOK, "PUT /instructions", api.Instructions{Text: "Never say artisan."})
	stale := servertest.Request(t, http.MethodPut, u.URL+api.Prefix+"/sessions/"+u.id+"/instructions", `{"text":""}`, "If-Match", none)
	assert.Equal(t, http.StatusPreconditionFailed, stale.Status)
	u.turn("/messages", api.Message{Text: servertest.Prompt})
	u.turn("/messages", api.Message{Text: session.OptionApprove})

	for _, topic := range []string{"intent", "plan", "design", "site"} {
		requests := u.Model.Requests(topic)
		require.NotEmpty(t, requests, topic)
		sent := string(requests[len(requests)-1].Body)
		assert.Contains(t, string(requests[0].Body), "Spelt", topic)
		assert.Contains(t, sent, "Never say artisan.", topic)
		assert.NotContains(t, sent, key, topic)
		assert.NotContains(t, sent, base64.StdEncoding.EncodeToString([]byte("<svg x")), "%s is shown an SVG", topic)
		if topic != "intent" {
			assert.Contains(t, sent, "Dry and brief.", topic)
		}
	}
	state, err := u.Agent.Store.Sessions().State(t.Context(), u.id)
	require.NoError(t, err)
	head, _ := state.Head()
	site := head.Source.Site
	require.NotNil(t, site, "%v %s", state.Error, state.Talk.Reply)
	assert.Equal(t, []any{"#aa2200", spec.Font("Oswald"), kit.Get("logo").Str}, []any{site.Palette.Primary, site.Look.HeadingFont, site.Logo})
	assert.Contains(t, model.JSON(site), `{"title":"Baguette","value":"£2.35","group":"Loaves"}`)
	assert.Empty(t, site.Placeholders())
	assert.Empty(t, u.expect(http.StatusOK, "PUT /instructions", api.Instructions{}).Get("text").Str)
}
