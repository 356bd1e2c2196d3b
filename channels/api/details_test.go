package api_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

func TestADesignsDetailsAreCorrectedWhileItsQuestionStaysOpen(t *testing.T) {
	u := start(t, servertest.Options{NoModel: true})
	menu := api.Upload{Name: "menu.csv", Data: []byte("\uFEFFItem,Price\r\nLatte,£3.20\r\nTea,£2\r\n\"Soup, with bread\",£6\r\n")}
	asked := u.create(api.Message{
		Text:    "Here is the menu of my cafe, for a site. We're at Unit 4, The Old Dairy, Market Square. Dogs love us.",
		Uploads: []api.Upload{menu},
	})
	for _, line := range []string{
		"Name: not given", "Address: Unit 4, The Old Dairy, Market Square", "Soup, with bread £6", "- Dogs love us",
	} {
		assert.Contains(t, asked.Question.Text, line)
	}

	var shown api.DesignDetails
	require.NoError(t, json.Unmarshal([]byte(u.get("/design/details").Body), &shown))
	details := shown.Details
	details.Name, details.Hours, details.Lists[0].Items[1].Value = "Nook", []spec.Hours{{Days: "Monday to Saturday", Times: "9-5"}}, "£2.10"
	u.expect(http.StatusOK, "PUT /design/details", details)
	corrected := u.rest()
	assert.Equal(t, []string{"Nook", asked.Question.ID}, []string{corrected.Title, corrected.Question.ID})
	assert.Contains(t, corrected.Question.Text, "Tea £2.10")

	address := u.URL + api.Prefix + "/sessions/" + u.id + "/design/details"
	stale := servertest.Request(t, http.MethodPut, address, shown.Details, "If-Match", shown.Revision)
	assert.Equal(t, http.StatusPreconditionFailed, stale.Status)
	details.Email = "nook at example"
	assert.Contains(t, u.expect(http.StatusUnprocessableEntity, "PUT /design/details", details).Body, "is not an email address")

	// A revision starts from the corrections, and one that is not understood leaves them.
	u.turn("/messages", api.Message{Text: "closed Saturday"})
	unsure := u.turn("/messages", api.Message{Text: "make the tea a bit cheaper"})
	assert.Contains(t, unsure.Question.Text+unsure.Reply, "I was not sure")
	assert.Equal(t, session.QuestionDesign, unsure.Question.Kind)
	assert.Equal(t, `["Nook",["Monday to Friday","Saturday"],["£3.20","£2.10","£6"]]`,
		u.get("/design/details").Get("details.[name,hours.#.days,lists.0.items.#.value]").Raw)

	u.create(api.Message{Text: "hello"})
	u.expect(http.StatusNotFound, "GET /design/details", nil)
	u.expect(http.StatusNotFound, "PUT /design/details", details)
}
