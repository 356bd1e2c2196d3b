package e2e_test

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store/storetest"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/sandboxtest"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/tools/code/codetest"
	"github.com/eveable/eveable/tools/refero/referotest"
	"github.com/eveable/eveable/tools/unsplash/unsplashtest"
	"github.com/eveable/eveable/tools/vercel/verceltest"
)

const deploy = "deploy_to_vercel"

var gates = []string{"write_generated_files", "run_quality_commands", "start_preview", "read_generated_files", "run_security_review"}

var appGates = []string{"check_outside", "probe_app", "tester"}

func TestAFaultIsRepairedThenPublishedPromotedAndRolledBackWithNoSecretShown(t *testing.T) {
	t.Parallel()
	provider, log := &watched{Provider: sandboxtest.Provider(t)}, &record{}
	vercel, refero, unsplash := verceltest.Start(t), referotest.Start(t), unsplashtest.Start(t)
	secrets := map[string]string{
		"EVEABLE_MODEL_API_KEY": modeltest.Key, "VERCEL_TOKEN": vercel.Token, "REFERO_API_KEY": refero.Key, "UNSPLASH_ACCESS_KEY": unsplash.Key,
	}
	for _, name := range []string{
		"AI_GATEWAY_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "REFERO_MCP_TOKEN", "EVEABLE_SECRET_KEY", "INSFORGE_API_KEY", "SHARED_KEY",
		"UNREAD_KEY",
	} {
		secrets[name] = marker()
	}
	database, err := url.Parse(storetest.StartPostgres(t).URL)
	require.NoError(t, err)
	password := marker()
	database.User = url.UserPassword(database.User.Username(), password)
	secrets["EVEABLE_DATABASE_URL"] = database.String()
	values := map[string]string{
		"REFERO_MCP_URL": refero.URL, "UNSPLASH_API_BASE_URL": unsplash.URL, "INSFORGE_API_BASE_URL": "https://insforge.example.test",
		"UNLISTED_KEY":                 marker(),
		"EVEABLE_DEPLOY_ENV_ALLOWLIST": "SHARED_KEY,UNREAD_KEY,INSFORGE_API_BASE_URL,INSFORGE_API_KEY",
	}
	maps.Copy(values, vercel.Env())
	maps.Copy(values, secrets)
	service := servertest.Start(t, servertest.Options{Provider: provider, Values: values, Log: log})
	servertest.ScriptApp(service.Model, filesIn(t, "testdata/tally"))
	service.Model.On("autofix",
		oneReply(codetest.Replace("app/page.tsx", "eval(location.hash.slice(1))", `document.title = "Tally"`), codetest.Finish("Removed eval.")),
		oneReply(codetest.Replace("app/page.tsx", "<h1>Tally</h1>", "<h1>Tally again</h1>"), codetest.Finish("Fixed the build.")))
	o := owner{t, service, service.Chat("A tally counter")}
	o.chat.Turn()
	o.approveAhead(filesIn(t, "testdata/tally"), false)
	secrets["OWN_KEY"], secrets["the database's password"] = marker(), password
	o.setEnv("OWN_KEY", secrets["OWN_KEY"])
	secrets["a key that is in no setting"] = "gh" + "p_" + (rand.Text() + rand.Text())[:36]
	everySecret := strings.Join(slices.Collect(maps.Values(secrets)), " and ")
	onVercel := func(id string) verceltest.Deployment {
		all := vercel.Deployments()
		return all[slices.IndexFunc(all, func(d verceltest.Deployment) bool { return d.ID == id })]
	}
	production := func() verceltest.Deployment { return onVercel(vercel.Projects()[0].Production) }

	t.Log("The review stops the planted eval, and only the repaired version goes out, as a preview.")
	built := o.chat.Say("Approve and build")
	require.Equal(t, slices.Concat([]string{"code_writer", "code_writer"}, gates, []string{"autofix"}, gates, appGates,
		[]string{deploy, "conversation"}), built.Steps(), built.Reply())
	preview := o.publishing().Live[spec.TargetPreview]
	require.Equal(t, 2, preview.Version, built.Reply())
	assert.NotContains(t, string(onVercel(preview.ID).Files["app/page.tsx"]), "eval")
	assert.Equal(t, map[string]string{"OWN_KEY": secrets["OWN_KEY"], "SHARED_KEY": secrets["SHARED_KEY"]}, onVercel(preview.ID).Env)

	t.Log("A question that was talked past confirms nothing.")
	placeholder, sent := production().ID, len(vercel.Deployments())
	o.ask(publish)
	service.Model.On("intent", servertest.Intent(spec.IntentConversation))
	service.Model.On("conversation", modeltest.Text("Noted."))
	o.chat.Say("Are these safe? " + everySecret)
	o.chat.Say("Publish to production")
	assert.Len(t, vercel.Deployments(), sent)

	t.Log("Production's own build error is repaired, and the repair waits for a confirmation of its own.")
	require.NoError(t, service.Agent.Published(o.chat.ID).GrantInsForge(t.Context(), true, "admin"))
	vercel.Next(verceltest.BuildError("Error: only in production, with " + everySecret))
	failed := o.confirm(publish, session.OptionProduction)
	require.Equal(t, slices.Concat([]string{deploy, "autofix"}, gates, appGates, []string{"conversation"}), failed.Steps(), failed.Reply())
	assert.Contains(t, string(service.Model.Requests("autofix")[1].Body), "only in production, with [redacted]")
	assert.Contains(t, failed.Question().Get("prompt").Str, "Publish version 3?")
	assert.Equal(t, placeholder, production().ID)
	assert.Contains(t, o.chat.Say(session.OptionProduction).Reply(), "Published and verified")
	published := production()
	assert.Contains(t, string(published.Files["app/page.tsx"]), "Tally again")
	assert.Equal(t, secrets["INSFORGE_API_KEY"], published.Env["INSFORGE_API_KEY"])

	t.Log("The earlier preview is promoted, and then rolled back.")
	rollback := session.Command{Name: session.CommandRollback}
	o.refused(rollback, "no earlier version was published")
	promoted := o.confirm(session.Command{Name: session.CommandPromote, Deployment: preview.ID}, session.OptionProduction)
	assert.Contains(t, promoted.Output("promote_deployment").Get("command").Str, "--prod")
	assert.Equal(t, onVercel(preview.ID).Files, production().Files, promoted.Reply())
	rolledBack := o.confirm(rollback, session.OptionProduction)
	assert.Contains(t, rolledBack.Output("rollback_deployment").Get("command").Str, "/rollback/"+published.ID)
	assert.Equal(t, published.ID, production().ID, rolledBack.Reply())

	var history []string
	for _, entry := range o.publishing().Deployments {
		history = append(history, entry.Action+" "+entry.Target)
	}
	assert.Equal(t, []string{"deploy preview", "deploy production", "promote production", "rollback production"}, history)
	assert.Equal(t, 3, o.publishing().Live[spec.TargetProduction].Version)

	secrets["UNLISTED_KEY"] = values["UNLISTED_KEY"]
	o.failQuoting(everySecret)
	o.findNowhere(secrets, provider, log)

	t.Log("Hosted, it gets the same values and no others, and goes with its session.")
	address := o.confirm(publish, session.OptionHost).Output("host_app").Get("deploymentUrl").Str
	assert.Contains(t, servertest.Request(t, http.MethodGet, address, nil).Body, "Tally again")
	given := ""
	for _, box := range provider.appSandboxes() {
		if strings.Contains(box.givenToServers.String(), address) {
			given += o.inside(box)
		}
	}
	for name, secret := range secrets {
		assert.Equal(t, published.Env[name] != "", strings.Contains(given, secret), name)
	}
	require.NoError(t, service.Agent.Project(o.chat.ID).Delete(t.Context()))
	assert.Equal(t, http.StatusNotFound, servertest.Request(t, http.MethodGet, address, nil).Status)
	for _, box := range provider.appSandboxes() {
		assert.True(t, sandbox.Ended(box))
	}
}
