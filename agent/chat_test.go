package agent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

func TestAModelIsSentThePassagesThatMatterAndItsVerdictsOnlyAsk(t *testing.T) {
	service := start(t)
	chat, _ := service.Built(servertest.Prompt)
	assert.Contains(t, chatWith(service, chat, spec.Intent{Intent: spec.IntentUnpublish}).Reply(), "nothing to take offline")
	assert.Contains(t, chatWith(service, chat, spec.Intent{Intent: spec.IntentUndo}).Reply(), "no earlier change")
	assert.Contains(t, chatWith(service, chat, spec.Intent{Intent: spec.IntentUndo, Version: 9}).Reply(), "no version 9")

	live := session.Deployment{ID: "a", Target: spec.TargetHosted, Version: 1, URL: "http://rye.apps.localhost"}
	require.NoError(t, service.Agent.Store.Sessions().Record(t.Context(), chat.ID, session.Deployed{Deployment: live}))
	assert.Contains(t, chatWith(service, chat, spec.Intent{Intent: spec.IntentRollback}).Reply(), "no earlier version was published")
	assert.Contains(t, chatWith(service, chat, spec.Intent{Intent: spec.IntentRollback, Version: 2}).Reply(), "never published")
	assert.Contains(t, chatWith(service, chat, spec.Intent{Intent: spec.IntentUnpublish}).Question().Raw, "Yes, take it offline")

	service.Model.On("conversation", modeltest.Text("Unter Publishing."))
	chatWith(service, chat, spec.Intent{Intent: spec.IntentConversation, LookUp: "stripe key"})
	requests := service.Model.Requests("conversation")
	sent := gjson.Parse(requests[len(requests)-1].Last())
	assert.Contains(t, sent.Get("manual.0.text").Str, "[Publishing tab]("+service.URL+"/projects/"+chat.ID+"/deployments)")
	assert.Less(t, len(sent.Get("manual").Raw), 8000)
	assert.Contains(t, sent.Get("facts").Raw, "Version 1 is published.", "the question was not answered, so nothing went offline")
	assert.Len(t, service.State(chat).Versions, 1)
}

// chatWith sends a message that only a model could read, and has the model read it as the verdict.
func chatWith(service *servertest.Service, chat *servertest.Chat, verdict spec.Intent) servertest.Lines {
	verdict.Allowed, verdict.Severity = true, spec.SeverityLow
	service.Model.On("intent", modeltest.JSON(verdict))
	return chat.Say("Wie bitte?")
}
