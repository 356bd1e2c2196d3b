package main

import (
	"maps"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/sandbox/sandboxtest"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/tools/refero/referotest"
	"github.com/eveable/eveable/tools/vercel/verceltest"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = t.Output()
	printed, err := command.Output()
	require.NoError(t, err, string(printed))
	return string(printed)
}

// The running binary, on a real Docker engine, with stand-ins for the model, Refero and Vercel's API.
func TestSmoke(t *testing.T) {
	sandboxtest.Docker(t)
	model, references, vercel := modeltest.Start(t), referotest.Start(t), verceltest.Start(t)
	servertest.ScriptSite(model)
	sh := newShell(t).withSandbox()
	maps.Copy(sh.values, model.Settings())
	maps.Copy(sh.values, vercel.Env())
	maps.Copy(sh.values, config.Values{"EVEABLE_SANDBOX": "docker", "REFERO_MCP_URL": references.URL, "REFERO_API_KEY": references.Key})
	serving := sh.start("serve")
	url := strings.TrimPrefix(serving.until("Eveable is at "), "Eveable is at ")
	defer func() {
		require.NoError(t, serving.Process.Signal(syscall.SIGTERM))
		serving.exits(0)
	}()

	t.Run("curl and jq", func(t *testing.T) {
		var lines servertest.Lines
		for line := range strings.Lines(output(t, "testdata/curl-flow.sh", url)) {
			lines = append(lines, gjson.Parse(line))
		}
		assert.True(t, lines.Output("design_research").Get("referoMcpUsed").Bool())
		deployed := lines.Output("deploy_to_vercel")
		require.JSONEq(t, `["deployed","preview",true]`, deployed.Get("[status,target,verify.ok]").Raw, lines.Reply())
		assert.Contains(t, lines.Reply(), deployed.Get("deploymentUrl").Str)
		assert.Contains(t, servertest.Request(t, http.MethodGet, lines.Output("start_preview").Get("previewUrl").Str, nil).Body,
			"Bread worth waking for")
	})

	for _, client := range []string{"eve", "eve-current"} {
		t.Run("the client in "+client, func(t *testing.T) {
			args := []string{"testdata/" + client + ".mjs", url}
			// EVE_CLIENT_CHECK names a fuller check, which takes the client's folder and our address.
			if check := os.Getenv("EVE_CLIENT_CHECK"); check != "" {
				args = []string{check, "../../node_modules/" + client, url}
			}
			printed := output(t, "node", args...)
			assert.Contains(t, printed, "Published and verified")
			t.Log(printed)
		})
	}
}
