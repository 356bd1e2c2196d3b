package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

func (u *user) builtSite() spec.Site {
	state, err := u.Agent.Store.Sessions().State(u.t.Context(), u.id)
	require.NoError(u.t, err)
	head, saved := state.Head()
	require.True(u.t, saved)
	return *head.Source.Site
}

func TestADirectionIsListedChosenAndBuiltWhateverTheWriterAnswers(t *testing.T) {
	u := start(t, servertest.Options{})
	design := servertest.Design("A warm, floury page.")
	design.FirstScreen = &spec.FirstScreen{Headline: "Rye loaves, out of the oven by seven", Text: "Baked since 1987.", Motif: "coffee"}
	u.Model.On("design", modeltest.JSON(design))
	waiting := u.create(api.Message{Text: servertest.Prompt})
	offered := u.get("/directions")
	require.Len(t, offered.Get("directions").Array(), 3)
	assert.EqualValues(t, 1, offered.Get("chosen").Int())
	assert.Len(t, u.Model.Requests("design"), 1)

	u.expect(http.StatusNotFound, "PUT /directions/chosen", map[string]int{"number": 4})
	u.expect(http.StatusNotFound, "GET /directions/4/screen", nil)
	u.expect(http.StatusServiceUnavailable, "GET /directions/1/screen", nil) // This service has no sandbox.
	stale := servertest.Request(t, http.MethodPut, u.URL+api.Prefix+"/sessions/"+u.id+"/directions/chosen", map[string]int{"number": 2},
		"If-Match", "of-an-earlier-design")
	assert.Equal(t, http.StatusPreconditionFailed, stale.Status)
	u.expect(http.StatusNoContent, "PUT /directions/chosen", map[string]int{"number": 3})
	assert.EqualValues(t, 3, u.get("/directions").Get("chosen").Int())
	third := offered.Get("directions.2")
	assert.Contains(t, u.get("").Get("question.text").Str, third.Get("typography.heading").Str, "a client that shows text sees the choice")

	u.turn("/answers", api.Answer{QuestionID: waiting.Question.ID, OptionID: session.OptionApprove})
	site := u.builtSite()
	assert.Equal(t, third.Get("style").Str, site.Theme)
	assert.Equal(t, third.Get("palette.primary").Str, site.Palette.Primary)
	assert.Equal(t, third.Get("heroLayout").Str, site.Sections[0].Layout)
	assert.Equal(t, design.FirstScreen.Headline, site.Sections[0].Heading)
	assert.Equal(t, design.FirstScreen.Motif, site.Motif)
	assert.True(t, site.Sections[0].Placeholder, "a year that the owner never gave is marked all the same")
	assert.NotContains(t, u.Model.Requests("site")[0].Last(), `"directions"`)
	assert.Len(t, u.get("/directions").Get("directions").Array(), 1)
	u.expect(http.StatusConflict, "PUT /directions/chosen", map[string]int{"number": 1})
}

func TestPlainApprovalBuildsTheFirstDirection(t *testing.T) {
	u := start(t, servertest.Options{})
	u.create(api.Message{Text: servertest.Prompt})
	first := u.get("/directions").Get("directions.0")
	u.turn("/messages", api.Message{Text: "Approve and build"})
	site := u.builtSite()
	assert.Equal(t, []string{"garden", first.Get("heroLayout").Str}, []string{site.Theme, site.Sections[0].Layout})
	assert.Equal(t, servertest.Site().Sections[0].Heading, site.Sections[0].Heading, "a design without words leaves them to the writer")
}
