package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/subagents/orchestrator"
	"github.com/eveable/eveable/subagents/tester"
	"github.com/eveable/eveable/tools/vercel/verceltest"
)

var cannotRepair = modeltest.Call("finish", map[string]any{"summary": "I cannot.", "blocked": true})

func checkFor(id, word string) model.Reply {
	body := fmt.Sprintf("await page.goto(\"/\");\nawait expect(page.getByRole(\"heading\")).toContainText(%q);", word)
	return modeltest.Call("write_checks", tester.Checks{Checks: []tester.Check{{ID: id, Body: body}}})
}

func verdicts(wrong ...string) model.Reply {
	given := tester.Verdicts{Verdicts: []tester.Verdict{}}
	for _, id := range wrong {
		given.Verdicts = append(given.Verdicts, tester.Verdict{ID: id, Verdict: tester.AppIsWrong, Reason: "The heading lacks it."})
	}
	return modeltest.Call("finish", given)
}

func scriptTwoStages(models *modeltest.Server) {
	servertest.ScriptApp(models, nil)
	models.On("requirements", modeltest.JSON(orchestrator.Amendment{
		Remove: []string{}, Add: []orchestrator.Entry{{Text: "It shows the tally"}, {Text: "It shows the total", Assumed: true}},
	}))
	models.On("architecture", modeltest.JSON(spec.Architecture{
		Summary: "In two stages.", Features: []spec.Feature{}, Data: []spec.Table{}, Files: []spec.PlannedFile{{Path: "app/page.tsx"}},
		Routes: []spec.Route{{Path: "/", Access: "public"}},
		Stages: []spec.Stage{{Title: "Tally", Requirements: []string{"R1"}}, {Title: "Total", Requirements: []string{"R2"}}},
	}))
}

func TestAnAppIsReadyOnlyWhenEveryRequirementWasSeenToWork(t *testing.T) {
	vercel := verceltest.Start(t)
	service := servertest.Start(t, servertest.Options{Sandbox: true, Values: vercel.Env()})
	models, byHand := service.Model, modeltest.Call("use_browser", map[string]any{"steps": []any{}})
	scriptTwoStages(models)
	models.On("code_writer", fix("Tally", ""), fix("Tally and sum", ""))
	models.On("tester", checkFor("R1", "Tally"), checkFor("R2", "Total"), byHand, verdicts("R2"))
	models.On("autofix", fix("Tally", "missing();"), cannotRepair)
	chat := service.Chat("A tally counter")
	assert.Regexp(t, `- It shows the tally\n- It shows the total †`, chat.Turn().Reply())
	command := func(name string) servertest.Lines {
		_, err := service.Agent.Submit(t.Context(), chat.ID, agent.Message{Command: &session.Command{Name: name}})
		require.NoError(t, err)
		return chat.Turn()
	}

	built := chat.Say("Approve and build")
	require.Regexp(t, `(?s)^\*\*Not everything works yet.*1 of 2 requirements work.*Fails: It shows the total\. The heading lacks it\..*`+
		`Preview: http.*was undone.*Works: It shows the tally`, built.Reply(), built.Failure().Raw)
	assert.NotContains(t, built.Reply(), "toContainText", "the reply is in plain words")
	state := service.State(chat)
	assert.Equal(t, "It is not built yet.", state.Checked(state.Versions[0].Commit)[1].Reason, "the first stage was checked and saved")
	assert.Regexp(t, `(?s)toContainText.*heading \\+"Tally and sum`, models.Requests("autofix")[0].Last())
	assert.Len(t, models.Requests("tester"), 4, "a fault that is still there is not confirmed twice")
	assert.Empty(t, vercel.Deployments(), "nothing is deployed by itself")
	assert.Contains(t, command(session.CommandPublish).Question().Raw, "Fails: It shows the total")

	models.On("autofix", fix("Tally and Total", ""))
	require.Regexp(t, `(?s)^\*\*Published and verified.*2 of 2 requirements work`, command(session.CommandRepair).Reply())
	_, files, err := service.Agent.Project(chat.ID).Files(t.Context(), 0)
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(string(files["tests/r2.spec.mjs"]), "import"), "the checks ship with the app")

	sound := len(service.State(chat).Versions)
	models.On("intent", servertest.Intent(spec.IntentEdit))
	models.On("requirements", modeltest.JSON(orchestrator.Amendment{Remove: []string{"R2"}, Add: []orchestrator.Entry{{Text: "It greets"}}}))
	models.On("code_writer", fix("Hello", ""))
	models.On("tester", checkFor("R3", "Hello"), byHand, verdicts("R1"))
	models.On("autofix", cannotRepair)
	assert.Regexp(t, `(?s)^\*\*This version did not pass.*Worked before, and now fails: It shows the tally.*`+
		`It shows the total” was taken off`, chat.Say("Greet people, and drop the total").Reply())
	assert.False(t, command(session.CommandPublish).Question().Exists())

	restore := session.Command{Name: session.CommandRestore, Version: sound}
	_, err = service.Agent.Submit(t.Context(), chat.ID, agent.Message{Command: &restore})
	require.NoError(t, err)
	assert.Regexp(t, `(?s)2 of 2 requirements work.*It greets” was taken off`, chat.Turn().Reply())
}
