package studio_test

import (
	"net/http"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/subagents/sitewriter"
)

func TestCodeIsEditedCheckedAndSavedBesideATurnInABrowser(t *testing.T) {
	service := servertest.Start(t, servertest.Options{Sandbox: true})
	chat, _ := service.Built(servertest.Prompt)
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	service.Model.Handle("site_patch", func(w http.ResponseWriter, r *http.Request, call modeltest.Request) {
		<-held
		modeltest.Reply(modeltest.JSON(sitewriter.Patch{Summary: "The headline is new.", Changes: []sitewriter.Change{
			{Op: "set", Path: "/sections/" + servertest.Site().Sections[0].ID + "/heading", Text: "Warm loaves from six"},
		}}))(w, r, call)
	})
	browseWith(t, service, map[string]func(){"let the model answer": release}, "code.mjs", "PROJECT="+chat.ID)

	_, files, err := service.Agent.Project(chat.ID).Files(t.Context(), 4)
	require.NoError(t, err)
	assert.Equal(t, "export const opens: number = 7;\n", string(files["lib/opening.ts"]))
	assert.NotContains(t, files, "lib/hours.ts")
	assert.NotContains(t, files, "README.md")
}

func TestTheEditorsDraftAlwaysSavesWhatItShows(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Node")
	}
	output, err := exec.CommandContext(t.Context(), "node", "browser/code-draft.mjs").CombinedOutput()
	require.NoError(t, err, string(output))
}
