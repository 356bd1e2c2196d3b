package main

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/tools/vercel/verceltest"
)

const plantShop = `A one-page site for a plant shop called Fern & Co, with the headline "Leaves for every light"`

var (
	sessionID = regexp.MustCompile(`wrun_\w+`)
	address   = regexp.MustCompile(`http://\S+`)
)

func TestWrongUsageIsRefusedBeforeAnyWork(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the program")
	}
	s := newShell(t)
	require.NoError(t, os.WriteFile(filepath.Join(s.dir, "notes.png"), []byte("notes"), 0o600))
	for cause, args := range map[string][]string{
		"is not empty":         {"build", "--out", ".", "A site"},
		"already exists":       {"build", "--out", "notes.png", "A site"},
		"is not a PNG":         {"build", "--image", "notes.png", "A site"},
		"the prompt is empty":  {"build", "-"},
		"usage: eveable build": {"build"},
		"usage: eveable serve": {"serve", "now"},
		"choose one of":        {"invite", "--admin", "--reset", "ada"},
		"unknown flag":         {"list", "--jsno"},
		"Did you mean":         {"biuld"},
		"must be a number":     {"restore", "id", "last"},
		"--to takes one of":    {"publish", "id", "--to", "prod"},

		"production, preview, host, host_with_data": {"publish", "id", "--to", "hosted"},

		"must be an address": {"list", "--server", "localhost:2000"},
	} {
		assert.Contains(t, s.run(exitUsage, args...), cause)
	}
	assert.NoFileExists(t, filepath.Join(s.values["EVEABLE_DATA_DIR"], "eveable.db"))
	assert.Contains(t, s.run(exitFailed, "build", "A site"), "no sandbox is available")
}

func TestBuildShowsTheDesignAndTakesRevisions(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the program")
	}
	s := newShell(t)
	service := s.serve()
	build := s.start("build", servertest.Prompt)
	assert.Contains(t, build.until("Model: "), service.Model.URL)
	build.until("A warm, floury page.")
	build.enter("7").until("Enter a number from 1 to 3.")
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	service.Model.On("design", modeltest.JSON(servertest.Design("A darker\x1b]0;title\x07 page.")))
	build.enter("2").until("What should change")
	build.enter("Darker").until("A darker page.")
	assert.NotContains(t, build.enter("stop").exits(exitNothingDone), "\x1b")
	assert.Contains(t, string(service.Model.Requests("design")[1].Body), "Darker")
	assert.Empty(t, service.Model.Requests("site"), "nothing is built without approval")

	unanswered := s.json(exitQuestionOpen, "build", servertest.Prompt)
	assert.Equal(t, "design", unanswered.Get("question.kind").Str)
	service.Model.On("intent", servertest.Intent(spec.IntentUnsafe))
	s.run(exitNothingDone, "build", "--yes", "--out", "site", "Something unsafe")
	assert.NoDirExists(t, filepath.Join(s.dir, "site"))
}

func TestYesApprovesTheDesignOnceAndNeverSpendsMore(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the program")
	}
	s := newShell(t)
	s.values["EVEABLE_TURN_TOKENS"] = "50000"
	service := s.serve()
	assert.Contains(t, s.run(exitFailed, "build", "--yes", servertest.Prompt), servertest.ErrNoSandbox.Error())
	assert.Len(t, service.Model.Requests("site"), 1)

	costly := servertest.Intent(spec.IntentBuild)
	costly.Usage.InputTokens, costly.Usage.OutputTokens = 50_000, 1
	service.Model.On("intent", costly)
	assert.Contains(t, s.start("build", "--yes", servertest.Prompt).enter("1").exits(exitQuestionOpen), "which is its budget")
}

func TestCtrlCStopsATurnAndChatTakesFeedback(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the program")
	}
	s := newShell(t)
	service := s.serve()
	first, second := make(chan struct{}), make(chan struct{})
	service.Model.Handle("plan", modeltest.Hold("{", first), modeltest.Hold("{", second),
		modeltest.Reply(modeltest.JSON(servertest.Plan(spec.KindSite))))
	interrupt := func(p *process, reached chan struct{}) {
		p.until("Planning")
		<-reached
		require.NoError(t, p.Process.Signal(os.Interrupt))
	}
	build := s.start("build", "--yes", servertest.Prompt)
	interrupt(build, first)
	id := sessionID.FindString(build.exits(exitInterrupted))

	const pixel = "GIF89a\x01\x00\x01\x00\x80\x00\x00\xff\xff\xff\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
	require.NoError(t, os.WriteFile(filepath.Join(s.dir, "my logo.gif"), []byte(pixel), 0o600))
	chat := s.start("chat", id)
	chat.until("Enter /retry")
	chat.enter("/retry")
	interrupt(chat, second)
	chat.until("Say what to do differently")
	assert.Len(t, service.Model.Requests("intent"), 1, "the retry began at the plan")
	chat.enter("/image missing.png").until("there is no file")
	chat.enter(`/image 'my logo.gif'`).enter("Use this logo").until("1. Approve and build")
	assert.Contains(t, chat.enter("/quit").exits(0), "eveable chat "+id)
	assert.Contains(t, string(service.Model.Requests("plan")[2].Body), "data:image/gif")
}

func TestABuildTakesOverFromAServerThatGoesAwayMidTurn(t *testing.T) {
	s := newShell(t).withSandbox()
	service := s.serve()
	reached := make(chan struct{})
	service.Model.Handle("design", modeltest.Hold("{", reached), modeltest.Reply(modeltest.JSON(servertest.Design("After the takeover."))))
	build := s.start("build", servertest.Prompt)
	<-reached
	build.until("Designing")
	require.NoError(t, service.Close(t.Context()))
	assert.Contains(t, build.exits(exitQuestionOpen), "After the takeover.")
	assert.Len(t, service.Model.Requests("plan"), 1, "finished steps are not paid for again")
}

func TestAFirstRunWithNoKeyAndNoServer(t *testing.T) {
	s := newShell(t).withSandbox()
	s.values["EVEABLE_COMMAND"] = "scripts/run"
	output := s.run(0, "build", "--yes", "--out", "site", plantShop)
	id := sessionID.FindString(output)
	for _, want := range []string{
		"no model is in use", "Building it", "only while Eveable runs", "scripts/run preview " + id,
	} {
		assert.Contains(t, output, want)
	}
	assert.FileExists(t, filepath.Join(s.dir, "site", "package.json"))

	// A token brings a question about publishing, which is left open.
	maps.Copy(s.values, verceltest.Start(t).Env())
	preview := s.start("preview", id)
	assert.Contains(t, servertest.Request(t, http.MethodGet, address.FindString(preview.until("Ctrl-C")), nil).Body, "Leaves for every light")
	restored := s.json(0, "restore", id, "1")
	assert.Equal(t, `[2,"preview_ready","publish"]`, restored.Get("[previewVersion,outcome,question.kind]").Raw)

	s.run(exitQuestionOpen, "publish", id)
	s.start("publish", id).enter("yes\nNot now").exits(exitNothingDone)
	assert.Empty(t, s.json(0, "show", id).Get("deployments").Array())
	hosted := s.json(0, "publish", id, "--to", "host").Get("deploymentUrl").Str
	assert.Contains(t, servertest.Request(t, http.MethodGet, hosted, nil).Body, "Leaves for every light")
	require.NoError(t, preview.Process.Signal(os.Interrupt))
	preview.exits(0)

	s.values["VERCEL_PROJECT_NAME"] = "company-site"
	assert.Contains(t, s.run(exitQuestionOpen, "publish", id, "--to", "production"), "add --project company-site")
}
