package studio_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/gitstore"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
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

func TestCodeIsEditedAsItWasSavedAndOnlyReadByAViewerInABrowser(t *testing.T) {
	const password = "a long enough phrase"
	service, ctx := servertest.Start(t, servertest.Options{}), t.Context()
	chat := service.Chat(servertest.Prompt)
	chat.Turn()
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))))
	files := spec.Tree{
		"notes #1.md": []byte("\ufeffone\r\ntwo\r\n"), "logo.png": picture.Bytes(), "latin.txt": []byte("caf\xe9"),
		"long.ts": bytes.Repeat([]byte("console.log('a line of a long file');\n"), 13_000),
	}
	seed := func(number int) {
		commit, err := gitstore.Repo{Blobs: service.Agent.Store.Blobs(), Session: chat.ID}.Commit(ctx, "", files, "Seeded.")
		require.NoError(t, err)
		record(t, service, chat, session.VersionSaved{Version: session.Version{Number: number, Commit: commit, Summary: "Seeded."}})
	}
	seed(1)
	browseWith(t, service, map[string]func(){
		"make another version": func() {
			files["notes #1.md"] = append(files["notes #1.md"], "three\r\n"...)
			seed(2)
		},
		"share it with a viewer": func() {
			service.Values["EVEABLE_ACCOUNTS"] = "true"
			service.Restart()
			code, _ := service.Accounts().SetupCode(ctx)
			admin, _ := service.Accounts().SetUp(ctx, code, "ada", password, "")
			_, code, _ = service.Accounts().Invite(ctx, admin.ID, "", false)
			viewer, err := service.Accounts().Join(ctx, code, "bo", password)
			require.NoError(t, err)
			require.NoError(t, service.Agent.Store.Members().Put(ctx, chat.ID, viewer.ID, store.Viewer, 1))
		},
	}, "code-files.mjs", "PROJECT="+chat.ID, "PASSWORD="+password)

	_, saved, err := service.Agent.Project(chat.ID).Files(ctx, 3)
	require.NoError(t, err)
	assert.Equal(t, "\ufeffonly one\r\ntwo\r\nthree\r\n", string(saved["notes #1.md"]))
	assert.Equal(t, picture.Bytes(), saved["public/logo.png"])
	assert.Equal(t, []string{"logo.png", "notes #1.md", "public/logo.png"}, saved.Changed(files))
}

func TestTheEditorsDraftAlwaysSavesWhatItShows(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Node")
	}
	output, err := exec.CommandContext(t.Context(), "node", "browser/code-draft.mjs").CombinedOutput()
	require.NoError(t, err, string(output))
}
