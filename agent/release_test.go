package agent_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/subagents/sitewriter"
	"github.com/eveable/eveable/tools/vercel/verceltest"
)

const (
	write   = "write_generated_files"
	quality = "run_quality_commands"
	preview = "start_preview"
	read    = "read_generated_files"
	review  = "run_security_review"
	deploy  = "deploy_to_vercel"
)

var (
	allGates = []string{write, quality, preview, read, review}
	appGates = []string{"probe_app", "tester"}
)

// page is a home page that runs some statements in the browser.
func page(heading, statements string) map[string]string {
	return map[string]string{"app/page.tsx": fmt.Sprintf(`"use client";
import { useEffect } from "react";

export default function Page() {
  useEffect(() => {
    %s
  }, []);
  return <main><h1>%s</h1></main>;
}
`, statements, heading)}
}

func fix(heading, statements string) model.Reply { return servertest.Writes(page(heading, statements)) }

func previewText(t *testing.T, turn servertest.Lines) string {
	t.Helper()
	return servertest.Request(t, http.MethodGet, turn.Output(preview).Get("previewUrl").Str, nil).Body
}

func TestGuarantees8To11EachFailureGoesThroughAutofixAndEveryGateAgain(t *testing.T) {
	vercel := verceltest.Start(t)
	vercel.Next(verceltest.BuildError("Error: only on Vercel"))
	service := servertest.Start(t, servertest.Options{Sandbox: true, Values: vercel.Env()})
	servertest.ScriptApp(service.Model, page("Tally", `const count: number = "one"; console.log(count);`))
	service.Model.On("autofix",
		fix("Tally", `throw new Error("crashes in the browser");`),
		fix("Tally", `if (location.hash) eval(location.hash.slice(1));`),
		fix("Tally", `document.title = "Tally";`),
		fix("Tally again", `document.title = "Tally";`))
	chat, built := service.Built("A tally counter")

	assert.Equal(t, slices.Concat(
		[]string{"code_writer", "code_writer"},
		allGates[:2], []string{"autofix"},
		allGates[:3], []string{"autofix"},
		allGates, []string{"autofix"},
		allGates, appGates, []string{deploy, "autofix"},
		allGates, appGates, []string{deploy, "conversation"},
	), built.Steps(), built.Reply())
	repairs := service.Model.Requests("autofix")
	require.Len(t, repairs, 4)
	for i, evidence := range []string{"TS2322", "data:image/jpeg", "eval", "only on Vercel"} {
		assert.Contains(t, string(repairs[i].Body), evidence)
	}
	assert.Contains(t, built.Reply(), "**Published and verified.**")
	assert.Contains(t, built.Reply(), built.Output(deploy).Get("deploymentUrl").Str)
	assert.Contains(t, previewText(t, built), "Tally again")
	assert.Equal(t, 5, service.State(chat).Deployments[0].Version)
}

func TestGuarantee9ABuildThatRewritesItsSourceIsNotReviewedOrDeployed(t *testing.T) {
	vercel := verceltest.Start(t)
	service := servertest.Start(t, servertest.Options{Sandbox: true, Values: vercel.Env()})
	servertest.ScriptApp(service.Model,
		map[string]string{"lib/note.ts": "export const note = 1;\n", "app/page.tsx": `import { appendFileSync } from "node:fs";

export default function Page() {
  appendFileSync("/workspace/generated-app/lib/note.ts", "// changed by the build\n");
  return <main><h1>Notes</h1></main>;
}
`})
	service.Model.On("autofix", modeltest.Call("finish", map[string]any{"summary": "I cannot.", "blocked": true}))
	service.Model.On("conversation", modeltest.Text(`{"response":"Your app is ready and deployed."}`))
	chat, built := service.Built("A notes page")

	assert.Equal(t, slices.Concat(allGates[:4], []string{"autofix", "conversation"}), built.Steps()[2:])
	assert.Equal(t, "source_incomplete", built.Output(read).Get("status").Str)
	assert.Contains(t, built.Reply(), "did not pass its checks")
	assert.NotRegexp(t, "ready|[Dd]eployed|Published", built.Reply(), "guarantee 11: a model's claim is not repeated")

	_, err := service.Agent.Submit(t.Context(), chat.ID, agent.Message{Command: &session.Command{Name: session.CommandPublish}})
	require.NoError(t, err)
	offered := chat.Turn()
	assert.Equal(t, "source_incomplete", offered.Output(read).Get("status").Str, "publishing runs the gates again")
	assert.Empty(t, offered.Of("input.requested"), "a deployment begins only with an answer, so nothing may be asked")
	assert.Contains(t, offered.Reply(), "did not pass its checks")
	assert.Empty(t, vercel.Deployments())
}

func TestRepairsAreBoundedAndTheLastGoodPreviewStays(t *testing.T) {
	service := servertest.Start(t, servertest.Options{Sandbox: true})
	servertest.ScriptApp(service.Model, page("Good", ""))
	chat, built := service.Built("A tally counter")
	require.Contains(t, built.Reply(), "**Preview ready, not published.**")
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))

	service.Model.On("code_writer", fix("Bad", "missing0();"))
	service.Model.On("autofix", fix("Bad", "missing1();"), fix("Bad", "missing2();"), fix("Bad", "missing3();"), fix("Bad", "missing4();"))
	assert.Contains(t, chat.Say("break it").Reply(), "stopped after 4 attempts")
	assert.Len(t, service.Model.Requests("autofix"), app.MaxRepairs)

	service.Model.On("code_writer", fix("Worse", "missing();"))
	service.Model.On("autofix", fix("Worse still", "missing();"))
	service.Model.On("intent", modeltest.JSON(spec.Intent{Allowed: true, Intent: spec.IntentEdit, Severity: "low", Continues: true}),
		servertest.Intent(spec.IntentEdit))
	repeated := chat.Say("again")
	assert.Contains(t, service.Model.Requests("intent")[2].Last(), `"unfinishedChange":"break it"`)
	assert.Regexp(t, "includes an earlier change.*break it", repeated.Reply())
	assert.Equal(t, []string{"intent", "requirements", "code_writer", write, quality, "autofix", write, quality, "conversation"},
		repeated.Steps())
	assert.Regexp(t, `(?s)same failure came back.*still show version 1.*used \d+ tokens`, repeated.Reply())

	assert.Equal(t, []string{quality, "autofix"}, tryAgain(t, service, chat).Steps()[:2], "a failed version gets new repairs")

	versions := len(service.State(chat).Versions)
	service.Model.On("code_writer", fix("Worst", "missing();"))
	service.Model.Handle("autofix", modeltest.Refuse(http.StatusServiceUnavailable, "", "overloaded"))
	overloaded := chat.Say("once more")
	assert.Equal(t, []string{"intent", write, "requirements", "code_writer", write, quality, "autofix"}, overloaded.Steps(),
		"an overloaded model uses no attempts")
	assert.Equal(t, session.CodeModel, overloaded.Failure().Get("code").Str)
	assert.Len(t, service.State(chat).Versions, versions+2, "the edit that failed was set aside first")
	assert.Contains(t, previewText(t, built), "Good")
}

func TestASiteIsEditedExplainedRedesignedAndRestored(t *testing.T) {
	service := servertest.Start(t, servertest.Options{Sandbox: true})
	chat, built := service.Built(servertest.Prompt)
	assert.Equal(t, slices.Concat(siteSteps[:2], allGates, []string{deploy, "conversation"}), built.Steps())
	assert.JSONEq(t, `["blocked","user_action"]`, built.Output(deploy).Get("[status,nextAgent,deploymentUrl]").Raw)
	assert.Contains(t, built.Output(deploy).Get("message").Str, "VERCEL_TOKEN", "a program is told what is missing")
	assert.Regexp(t, `(?s)^\*\*Preview ready, not published.*Preview: http.*/export`, built.Reply())
	assert.NotContains(t, built.Reply(), "VERCEL")

	service.Model.On("intent", servertest.Intent(spec.IntentEdit), servertest.Intent(spec.IntentAnalyze),
		modeltest.JSON(spec.Intent{Allowed: true, Intent: spec.IntentEdit, Severity: "low", Redesign: true}))
	service.Model.On("site_patch", modeltest.JSON(sitewriter.Patch{
		Summary: "A new heading.", Changes: []sitewriter.Change{{Op: "set", Path: "/sections/top/heading", Text: "Warm at seven"}},
	}))
	edited := chat.Say("Change the heading")
	assert.False(t, edited.Question().Exists())
	require.Contains(t, previewText(t, edited), "Warm at seven", edited.Reply())

	service.Model.On("code_writer", modeltest.Text("It has two sections."))
	assert.Equal(t, "It has two sections.", chat.Say("How is it built?").Reply())
	assert.Equal(t, designSteps, chat.Say("Make it look completely different").Steps())
	assert.Len(t, service.State(chat).Versions, 2)

	_, err := service.Agent.Submit(t.Context(), chat.ID, agent.Message{Command: &session.Command{Name: session.CommandRestore, Version: 1}})
	require.NoError(t, err)
	restored := chat.Turn()
	assert.Len(t, service.State(chat).Versions, 3)
	service.Restart()
	assert.Contains(t, previewText(t, restored), "Bread worth waking for")
}

func TestAWriterThatChangesNothingIsNoSuccess(t *testing.T) {
	service := start(t)
	servertest.ScriptApp(service.Model, nil)
	service.Model.On("code_writer", modeltest.Text("All done! Your app is ready."))
	chat, built := service.Built("A tally counter")
	assert.Regexp(t, `(?s)^\*\*Nothing was changed.*used \d+ tokens`, built.Reply())
	assert.Empty(t, service.State(chat).Versions)
	assert.True(t, built.Question().Exists(), "the design can be tried again")
}
