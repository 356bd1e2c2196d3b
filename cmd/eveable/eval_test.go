package main

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/browser"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/tools/code/codetest"
	"github.com/eveable/eveable/tools/vercel/verceltest"
)

func (s *shell) writeSuite(lines ...string) {
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, "suite.jsonl"), []byte(strings.Join(lines, "\r\n")), 0o600))
}

func (s *shell) evalFile(name string) string {
	content, err := os.ReadFile(filepath.Join(s.dir, "suite-results", name))
	require.NoError(s.t, err)
	return string(content)
}

func TestEvalRefusesWrongUsageBeforeAnyWork(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the program")
	}
	s := newShell(t)
	s.writeSuite(s.run(0, "eval", "--print-suite"))
	require.NoError(t, os.WriteFile(filepath.Join(s.dir, "bad.jsonl"), []byte(`{"id":1,"instruction":"A site"}`+"\n\n{}"), 0o600))
	for cause, args := range map[string][]string{
		"--print-suite":              {},
		`line 3: it needs an "id"`:   {"bad.jsonl"},
		`no case with the id "shop"`: {"suite.jsonl", "--only", "bakery,shop"},
		"--parallel takes":           {"suite.jsonl", "--parallel", "0"},
		"--deploy needs":             {"suite.jsonl", "--deploy"},
		"--judge needs":              {"suite.jsonl", "--judge", "another"},
		"other than an evaluation":   {"suite.jsonl", "--out", "."},
	} {
		assert.Contains(t, s.run(exitUsage, append([]string{"eval"}, args...)...), cause)
	}
	assert.NoDirExists(t, filepath.Join(s.dir, "suite-results"))
}

func TestEvalOutlastsABadKeyAndAKillAndNeverSpendsMore(t *testing.T) {
	s := newShell(t).withSandbox()
	models := modeltest.Start(t)
	maps.Copy(s.values, models.Settings())
	s.values["EVEABLE_MODEL_API_KEY"], s.values["EVEABLE_TURN_TOKENS"] = "a-wrong-key", "50000"
	s.writeSuite(`{"id":1,"instruction":"A"}`, `{"id":2,"instruction":"B"}`, `{"id":3,"instruction":"C"}`, `{"id":4,"instruction":"D"}`)
	eval := []string{"eval", "suite.jsonl", "--parallel", "1"}

	output := s.run(exitFailed, eval...)
	assert.Contains(t, output, "refused the key")
	assert.NotContains(t, output, "Working on 4", "three such failures in a row are enough")
	assert.Equal(t, "[0,0]", gjson.Get(s.evalFile("results.json"), "totals.[finished,notBuilt]").Raw)
	assert.NotContains(t, s.evalFile("report.html"), "a-wrong-key")

	// Case 4 now goes first, and is refused. Case 1 is killed while it plans, 2 costs too much, and 3 is refused.
	s.values["EVEABLE_MODEL_API_KEY"] = modeltest.Key
	servertest.ScriptSite(models)
	costly, planning := servertest.Intent(spec.IntentBuild), make(chan struct{})
	costly.Usage = model.Usage{InputTokens: 50_000, OutputTokens: 1}
	models.On("intent", servertest.Intent(spec.IntentUnsafe), servertest.Intent(spec.IntentBuild), costly,
		servertest.Intent(spec.IntentUnsafe))
	models.Handle("plan", modeltest.Hold("{", planning), modeltest.Reply(modeltest.Text("no plan")))
	killed := s.start(eval...)
	killed.until("Working on 1")
	<-planning
	assert.Contains(t, s.run(exitUsage, eval...), "another evaluation is running")
	require.NoError(t, killed.Process.Kill())
	killed.exits(-1)

	results := s.json(0, eval...)
	assert.JSONEq(t, `["not_built","over_budget","not_built","not_built"]`, results.Get("cases.#.build.outcome").Raw)
	assert.Contains(t, results.Get("cases.0.build.reason").Str, "invalid reply")
	assert.Len(t, models.Requests("intent"), 4, "no finished case or step is paid for again")
	assert.Equal(t, "null", results.Get("totals.spend.costUsd").Raw)

	s.values["CODE_WRITER_AGENT_MODEL"] = "another"
	assert.Contains(t, s.run(exitUsage, eval...), `the code_writer model was "stand-in/code_writer" and is now "another"`)
}

func TestEvalRepairsAndJudgesAnAppApartFromTheUsersOwn(t *testing.T) {
	s := newShell(t).withSandbox()
	maps.Copy(s.values, verceltest.Start(t).Env())
	// The model is one that was saved in the studio of a server that goes on running.
	own := servertest.Start(t, servertest.Options{NoModel: true, Values: s.values})
	models := own.Model
	fields := models.Settings()
	maps.DeleteFunc(fields, func(name, _ string) bool { return strings.HasPrefix(name, "EVEABLE_MODEL_") })
	saved := servertest.Request(t, http.MethodPut, own.URL+"/api/v1/settings/model", map[string]any{
		"url": models.URL, "key": modeltest.Key, "fields": fields,
	})
	require.Equal(t, http.StatusNoContent, saved.Status, saved.Body)

	board, err := os.ReadFile("testdata/board.tsx")
	require.NoError(t, err)
	const mistake = "export const columns: number = \"two\";\n"
	servertest.ScriptSite(models)
	servertest.ScriptApp(models, nil)
	models.On("code_writer", servertest.Writes(map[string]string{"app/page.tsx": string(board), "lib/columns.ts": mistake}))
	models.On("autofix", codetest.Replace("lib/columns.ts", `"two"`, "2"), codetest.Finish("Made it a number."))

	act := func(steps ...browser.TourStep) modeltest.Answer {
		return modeltest.Reply(modeltest.Call("use_browser", map[string]any{"steps": steps}))
	}
	verdict := func(verdict string) modeltest.Answer {
		return modeltest.Reply(modeltest.Call("give_verdict", map[string]string{"verdict": verdict, "reason": "I saw <it>."}))
	}
	shown := func(call modeltest.Request) string { return call.Text[len(call.Text)-2] } // the screenshot comes last
	judging := make(chan struct{})
	models.Handle("judge",
		verdict(spec.JudgedNo), act(browser.TourStep{Action: "fill", Target: "Card title", Value: "Hinges"}),
		act(browser.TourStep{Action: "click", Target: `button "Add card"`}, browser.TourStep{Action: "reload"}), verdict(spec.JudgedYes),
		act(), modeltest.Hold("", judging),
		act(browser.TourStep{Action: "resize", Value: "phone"},
			browser.TourStep{Action: "click", Target: "Archive"}), verdict(spec.JudgedPartial))
	s.writeSuite(`{"id":"../board","instruction":"A board","ui_instruct":[{"task":"Add a card","expected_result":"It ` +
		`stays"},{"task":"Archive","expected_result":"It goes"}]}`)
	eval := []string{"eval", "suite.jsonl", "--judge", "stand-in/judge"}

	first := s.start(eval...)
	go func() {
		<-judging
		_ = first.Process.Signal(os.Interrupt)
	}()
	assert.Contains(t, first.exits(exitInterrupted), "0 of 1 cases")
	results := s.json(0, eval...)

	assert.Equal(t, "[0,1,1,0.75,1]",
		results.Get("totals.[passedFirstTime,passedAfterRepair,flowsSeenWorking,modelJudged.score,discarded.calls]").Raw)
	assert.Len(t, models.Requests("code_writer"), 1, "the app was written once")
	calls := models.Requests("judge")
	require.Len(t, calls, 8)
	assert.Contains(t, shown(calls[3]), "Hinges in todo")
	assert.Contains(t, string(calls[3].Body), "data:image/jpeg")
	assert.Contains(t, shown(calls[5]), "No cards yet", "each check has data of its own")
	assert.Regexp(t, `(?s)nothing on the page matches Archive.*window is 360×780`, shown(calls[7]))
	for _, picture := range []string{"checks.0.screenshot", "checks.1.screenshot", "build.flows.0.screenshot", "build.screenshots.0.file"} {
		file := results.Get("cases.0." + picture).Str
		assert.Equal(t, "image/jpeg", http.DetectContentType([]byte(s.evalFile(file))))
		assert.Contains(t, s.evalFile("report.html"), file)
	}
	assert.Empty(t, s.json(0, "list").Get("sessions").Array())
	s.values["EVEABLE_DATA_DIR"] = filepath.Join(s.dir, "suite-results", "data")
	kept := s.json(0, "show", results.Get("cases.0.sessionId").Str)
	assert.Contains(t, kept.Raw, "Preview ready, not published.")
	assert.NotContains(t, kept.Raw, "Vercel", "the pipeline had no token")
}

func TestEvalWithNoModelJudgesNothing(t *testing.T) {
	s := newShell(t).withSandbox()
	checks := `"ui_instruct":[{"task":"Look","expected_result":"A page"}]`
	s.writeSuite(`{"id":"site","instruction":`+model.JSON(plantShop)+`,`+checks+`}`,
		`{"id":"app","instruction":"A kanban app with accounts and a database",`+checks+`}`)
	assert.Contains(t, s.run(0, "eval", "suite.jsonl"), "2 not judged, since the built-in planner was used")
	results := gjson.Parse(s.evalFile("results.json"))
	assert.Equal(t, "[true,1,1,null]",
		results.Get("[setup.builtInPlanner,totals.passedFirstTime,totals.notBuilt,totals.modelJudged.score]").Raw)
	assert.Contains(t, s.evalFile("report.html"), "the built-in planner was used")
}
