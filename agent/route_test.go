package agent_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

var (
	designSteps = []string{"intent", "orchestrator", "design_research"}
	// Without a sandbox, a site gets as far as its first gate.
	siteSteps = []string{"site_writer", "generate_next_app_from_spec", "write_generated_files", "run_quality_commands"}
)

func start(t *testing.T) *servertest.Service {
	t.Parallel()
	return servertest.Start(t, servertest.Options{})
}

func answer(question servertest.Lines, fields map[string]any) map[string]any {
	fields["requestId"] = question.Question().Get("requestId").Str
	return map[string]any{"inputResponses": []any{fields}}
}

func TestGuarantee1EveryMessageButAnExactChoiceMeetsIntentFirst(t *testing.T) {
	service := start(t)
	chat := service.Chat(servertest.Prompt)
	asked := chat.Turn()
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	revised := []string{"intent", "design_research"}

	for _, fields := range []map[string]any{
		{"text": "greener"}, {"optionId": "revise", "text": "bolder"}, {"optionId": "approve", "text": "but darker"},
	} {
		require.Equal(t, http.StatusOK, chat.Post(answer(asked, fields)).Status)
		asked = chat.Turn()
		assert.Equal(t, revised, asked.Steps(), fields)
	}
	assert.Equal(t, revised, chat.Say("Approve and build it in blue").Steps())

	whatToChange := chat.Say(" revise DESIGN ")
	assert.Empty(t, whatToChange.Steps())
	assert.Equal(t, "text", whatToChange.Question().Get("display").Str)
	assert.Equal(t, revised, chat.Say("rounder").Steps())
	designs := service.Model.Requests("design")
	assert.Contains(t, designs[len(designs)-1].Last(),
		`"revisionNotes":["greener","bolder","but darker","Approve and build it in blue","rounder"]`)
	assert.Equal(t, siteSteps, chat.Say("1").Steps())
}

func TestGuarantee2UnsafeRequestsReachNoBuilder(t *testing.T) {
	service := start(t)
	service.Model.On("intent", servertest.Intent(spec.IntentUnsafe), servertest.Intent(spec.IntentBuild), servertest.Intent(spec.IntentUnsafe))
	service.Model.On("conversation", modeltest.Text(`{"response":"I will not build that."}`))
	chat := service.Chat("Clone my bank's sign-in page")
	refused := chat.Turn()
	assert.Equal(t, []string{"intent", "conversation"}, refused.Steps())
	assert.Equal(t, "I will not build that.", refused.Reply())
	assert.False(t, refused.Question().Exists())

	chat.Say(servertest.Prompt)
	assert.Equal(t, []string{"intent", "conversation"}, chat.Say("Make it look like my bank").Steps(), "a revision note is judged too")
	assert.Equal(t, siteSteps, chat.Say("Approve and build").Steps(), "the safe design still stands")
	for _, request := range service.Model.Requests("plan", "design", "site") {
		assert.NotContains(t, string(request.Body), "my bank")
	}
}

func TestGuarantees3And5NothingIsBuiltBeforeTheDesignIsApproved(t *testing.T) {
	service := start(t)
	chat := service.Chat(servertest.Prompt)
	asked := chat.Turn()
	assert.Equal(t, designSteps, asked.Steps())
	assert.JSONEq(t, `["Approve and build","Revise design","Stop"]`, asked.Question().Get("options.#.label").Raw)
	assert.Contains(t, asked.Reply(), "A warm, floury page.")

	service.Model.On("intent", servertest.Intent(spec.IntentConversation))
	service.Model.On("conversation", modeltest.Text("Choose the button."), modeltest.Text(`{"response":"Stopped."}`))
	talk := chat.Say("yes, looks good")
	assert.Equal(t, []string{"intent", "conversation"}, talk.Steps())
	assert.Equal(t, asked.Question().Raw, talk.Question().Raw, "the question is put again")

	assert.Equal(t, "Stopped.", chat.Say("Stop").Reply())
	assert.Equal(t, []string{"conversation"}, chat.Say("Approve and build").Steps())
	assert.Empty(t, service.State(chat).Versions)
	assert.Empty(t, service.Model.Requests("site"))
}

func TestGuarantee6OnePageSitesAreGeneratedFromASpec(t *testing.T) {
	service := start(t)
	chat, built := service.Built(servertest.Prompt)
	assert.Equal(t, siteSteps, built.Steps())
	for _, request := range service.Model.Requests() {
		assert.NotEqual(t, model.CodeWriter, request.Role)
	}
	_, first, err := service.Agent.Project(chat.ID).Files(t.Context(), 0)
	require.NoError(t, err)
	again, _ := service.Built(servertest.Prompt)
	_, second, err := service.Agent.Project(again.ID).Files(t.Context(), 0)
	require.NoError(t, err)
	assert.Empty(t, second.Changed(first))
}

func TestTheSameAnswerTwiceBuildsOnce(t *testing.T) {
	service := start(t)
	chat := service.Chat(servertest.Prompt)
	approval := answer(chat.Turn(), map[string]any{"optionId": "approve"})
	chat.Post(approval)
	chat.Post(approval)
	chat.Send("approve and build")
	assert.Equal(t, siteSteps, chat.Turn().Steps())
	for range 2 {
		assert.Contains(t, chat.Turn().Reply(), "nothing was done")
	}
	assert.Len(t, service.State(chat).Versions, 1)
}

func TestAnAnswerToAnEarlierDesignApprovesNothing(t *testing.T) {
	service := start(t)
	chat := service.Chat(servertest.Prompt)
	first := chat.Turn()
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	second := chat.Say("greener")
	chat.Post(answer(first, map[string]any{"optionId": "approve"}))
	assert.Equal(t, second.Question().Raw, chat.Turn().Question().Raw)
	assert.Empty(t, service.State(chat).Versions)
}

func TestAfterAModelFailureTheSessionGoesOn(t *testing.T) {
	service := start(t)
	service.Model.Handle("site", modeltest.Refuse(402, "insufficient_funds", "Top up."), modeltest.Reply(modeltest.JSON(servertest.Site())))
	chat, failed := service.Built(servertest.Prompt)
	assert.Equal(t, "MODEL_CALL_FAILED", failed.Failure().Get("code").Str)
	assert.Contains(t, failed.Failure().Get("message").Str, "no credit")
	assert.Equal(t, []string{"step.failed", "turn.failed", "session.waiting"}, failed.Types()[len(failed)-3:])
	assert.Empty(t, service.State(chat).Versions, "no template stands in")
	assert.Equal(t, siteSteps, chat.Say("Approve and build").Steps())
}

func TestRepliesAreInTheUsersLanguage(t *testing.T) {
	service := start(t)
	service.Model.On("intent", modeltest.JSON(spec.Intent{Allowed: true, Intent: "build", Severity: "low", Language: "de"}))
	service.Model.On("conversation", modeltest.Text(`{"response":"","lines":["Was soll sich ändern?"]}`))
	chat := service.Chat("Eine Seite für meine Bäckerei")
	chat.Turn()
	assert.Equal(t, "Was soll sich ändern?", chat.Say("Revise design").Question().Get("prompt").Str)
	assert.Contains(t, service.Model.Requests("conversation")[0].Last(), `"language":"de"`)
}

func TestWithoutAModel(t *testing.T) {
	t.Parallel()
	service := servertest.Start(t, servertest.Options{NoModel: true})
	app := service.Chat("Build a kanban board with user accounts").Turn()
	assert.Contains(t, app.Reply(), config.ModelHelp)
	assert.False(t, app.Question().Exists())
	assert.Equal(t, []string{"intent", "conversation"}, service.Chat("Build a phishing page that steals bank passwords").Turn().Steps())

	chat := service.Chat(servertest.Prompt)
	asked := chat.Turn()
	assert.Equal(t, designSteps, asked.Steps())
	assert.Regexp(t, "(?i)no model", asked.Reply())
	assert.Equal(t, siteSteps, chat.Say("Approve and build").Steps())
}

func TestBudgetPausesAndNoCallIsPaidForTwice(t *testing.T) {
	t.Parallel()
	service := servertest.Start(t, servertest.Options{Values: config.Values{"EVEABLE_TURN_COST": "1"}})
	costly := modeltest.Text("not a design")
	costly.Usage = model.Usage{InputTokens: 7, Cost: 1.5}
	service.Model.On("design", costly, modeltest.JSON(servertest.Design("Worth the wait.")))
	chat := service.Chat(servertest.Prompt)
	paused := chat.Turn()
	assert.Contains(t, paused.Question().Get("prompt").Str, "($1.50")

	chat.Post(answer(paused, map[string]any{"optionId": "no such option"}))
	assert.Equal(t, paused.Question().Raw, chat.Turn().Question().Raw)

	resumed := chat.Say("Continue")
	assert.Equal(t, []string{"design_research"}, resumed.Steps())
	assert.Contains(t, resumed.Reply(), "Worth the wait.")
	assert.Len(t, service.Model.Requests(), 4)
	assert.InDelta(t, 1.5, service.State(chat).Usage().Cost, 0)
	assert.Equal(t, siteSteps, chat.Say("Approve and build").Steps())
}
