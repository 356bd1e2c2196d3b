package agent_test

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/subagents/sitewriter"
)

func heading(section, text string) model.Reply {
	return modeltest.JSON(sitewriter.Patch{
		Summary: "A new heading.", Changes: []sitewriter.Change{{Op: "set", Path: "/sections/" + section + "/heading", Text: text}},
	})
}

func TestAStoppedEditIsLeftOutOrResumedAndTheReplySaysWhatIsLive(t *testing.T) {
	service := servertest.Start(t, servertest.Options{Sandbox: true})
	chat, _ := service.Built(servertest.Prompt)
	callAPI(t, service, chat, http.MethodPost, "/publish", nil)
	chat.Turn()
	require.Contains(t, chat.Say("host").Reply(), "Published and verified")
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	stopInTheBuild := func(message string) {
		chat.Send(message)
		for !slices.Contains(chat.Until("actions.requested").Steps(), quality) {
			continue
		}
		callAPI(t, service, chat, http.MethodPost, "/cancel", nil)
		require.Equal(t, session.CodeCancelled, chat.Turn().Failure().Get("code").Str)
	}

	service.Model.On("site_patch", heading("top", "No care tips"), heading("contact", "Call 555 0100"))
	stopInTheBuild("Remove the care tips")
	stopInTheBuild("Change the phone number")
	assert.NotContains(t, service.Model.Requests("site_patch")[1].Last(), "No care tips")
	resumed := tryAgain(t, service, chat)
	assert.Equal(t, quality, resumed.Steps()[0])
	assert.Regexp(t, `(?s)Bread worth waking for.*Call 555 0100`, previewText(t, resumed))
	assert.Regexp(t, `leaves out .*Remove the care tips.*kept as version 2`, resumed.Reply())
	assert.Regexp(t, `Version 1 is live at http\S+ and version 4 is not yet`, resumed.Reply())

	service.Model.On("site_patch", heading("top", "No opening hours"))
	stopInTheBuild("Remove the opening hours")
	service.Model.On("autofix", modeltest.Call("finish", map[string]any{"summary": "I cannot.", "blocked": true}))
	fixThis := agent.Message{Command: &session.Command{Name: session.CommandRepair, Text: "TypeError: x is undefined"}}
	_, err := service.Agent.Submit(t.Context(), chat.ID, fixThis)
	require.NoError(t, err)
	repaired := chat.Turn()
	assert.Regexp(t, "leaves out .*Remove the opening hours", repaired.Reply())
	assert.NotContains(t, previewText(t, repaired), "No opening hours")
}

func TestAFailedRequestIsNoTaskForTheNextEdit(t *testing.T) {
	service := start(t)
	servertest.ScriptApp(service.Model, page("Tally", ""))
	chat, _ := service.Built("A tally counter")
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	service.Model.Handle("code_writer", noCredit, modeltest.Reply(fix("Tally", "")))
	chat.Say("Remove the total")
	chat.Say("Make it blue")
	edits := service.Model.Requests("code_writer")
	assert.Contains(t, edits[2].Last(), "not go on with it unless asked.) Remove the total", "the writer does not take it for a task")
}

func TestOnlySecretsAreWithheldAndTheirMarkReachesNoApp(t *testing.T) {
	t.Parallel()
	service := servertest.Start(t, servertest.Options{Values: config.Values{
		"EVEABLE_DEPLOY_ENV_ALLOWLIST": "SHOP_PHONE", "SHOP_PHONE": "+44 20 7946 0000",
	}})
	chat := service.Chat(servertest.Prompt + " My key is " + modeltest.Key)
	chat.Turn()
	assert.Contains(t, service.State(chat).Talk.Reply, "was withheld")
	chat.Say("Approve and build")
	secret := rand.Text()
	for name, value := range map[string]string{"CONTACT_TO_EMAIL": "hello@rye.example", "TILL": secret} {
		require.Less(t, callAPI(t, service, chat, http.MethodPut, "/env/"+name, map[string]string{"value": value}).Status, 300)
	}
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	service.Model.On("site_patch", heading("contact", "Write to us today"), heading("contact", "Pay with [redacted]"))
	chat.Say("Say: write to hello@rye.example or call +44 20 7946 0000")
	assert.Contains(t, service.Model.Requests("site_patch")[0].Last(), "write to hello@rye.example or call +44 20 7946 0000")
	assert.NotContains(t, service.State(chat).Talk.Reply, "withheld")

	chat.Say("Say: pay with " + secret)
	assert.NotContains(t, string(service.Model.Requests("site_patch")[1].Body), secret)
	assert.Contains(t, service.State(chat).Talk.Reply, "was withheld")
	assert.Len(t, service.State(chat).Versions, 2)

	chat.Say(`Our cake is called "[redacted]". Say so.`)
	assert.Len(t, service.State(chat).Versions, 3, "the user's own word is no mark")

	service.Model.On("site_patch", heading("top", "Or with [redacted]"))
	chat.Say("Say at the top: or with " + secret)
	assert.Len(t, service.State(chat).Versions, 3, "that word of the user's lets no later mark through")
}

func pasted(width int) []spec.Upload {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, 8)))
	return []spec.Upload{{Name: "image.png", Data: picture.Bytes()}}
}

func TestAFailedEditsPictureIsUsedOnlyByAMessageAboutIt(t *testing.T) {
	for continues, pictures := range map[bool]int{false: 0, true: 1} {
		t.Run(strconv.FormatBool(continues), func(t *testing.T) {
			service := start(t)
			chat, _ := service.Built(servertest.Prompt)
			service.Model.On("intent", modeltest.JSON(spec.Intent{Allowed: true, Intent: spec.IntentEdit, Severity: "low", Continues: continues}))
			service.Model.Handle("site_patch", noCredit, modeltest.Reply(heading("top", "Call us")))
			_, err := service.Agent.Submit(t.Context(), chat.ID, agent.Message{Text: "Use this as the logo", Uploads: pasted(8)})
			require.NoError(t, err)
			chat.Turn()
			chat.Say("Change the top")
			assert.Contains(t, service.Model.Requests("intent")[2].Last(), `"unfinishedChange":"Use this as the logo`)
			assert.Equal(t, pictures, bytes.Count(service.Model.Requests("site_patch")[1].Body, []byte("data:image/")))
		})
	}
}

func TestTwoPicturesOfOneNameAreBothUsed(t *testing.T) {
	service := start(t)
	created, err := service.Agent.Create(t.Context(), "", false, agent.Message{Text: servertest.Prompt, Uploads: pasted(8)})
	require.NoError(t, err)
	chat := servertest.JoinChat(t, service.URL, created.ID, created.Token)
	chat.Turn()
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	service.Model.On("site_patch", heading("top", "Three pictures"))
	paste := func(width int) {
		_, err := service.Agent.Submit(t.Context(), chat.ID, agent.Message{Text: "And this one", Uploads: pasted(width)})
		require.NoError(t, err)
		chat.Turn()
	}
	paste(9)
	paste(9)
	chat.Say("Approve and build")
	paste(10)
	for topic, pictures := range map[string]int{"site": 2, "site_patch": 3} {
		assert.Equal(t, pictures, bytes.Count(service.Model.Requests(topic)[0].Body, []byte("data:image/")), topic)
	}
}

func TestANameTypedOverAnOlderOneIsRefused(t *testing.T) {
	service := start(t)
	chat, _ := service.Built(servertest.Prompt)
	for _, name := range []struct{ field, route, listing, revision string }{
		{"title", "", "", "titleRevision"}, {"label", "/versions/1", "/versions", "versions.0.labelRevision"},
	} {
		seen := gjson.Get(callAPI(t, service, chat, http.MethodGet, name.listing, nil).Body, name.revision).Str
		save := func(text string) int {
			address := service.URL + "/api/v1/sessions/" + chat.ID + name.route
			return servertest.Request(t, http.MethodPatch, address, map[string]string{name.field: text}, "If-Match", seen).Status
		}
		assert.Equal(t, []int{http.StatusNoContent, http.StatusPreconditionFailed}, []int{save("Mine"), save("Theirs")}, name.field)
	}
}
