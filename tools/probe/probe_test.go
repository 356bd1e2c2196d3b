package probe_test

import (
	"context"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/apps/appstest"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/code/sandboxed"
	"github.com/eveable/eveable/tools/probe"
)

// desk is the app in testdata, with some of its faults switched on.
type desk struct {
	apps.App
	faults []string
}

func (d desk) Rehearse(ctx context.Context, tree spec.Tree, data apps.Data, check workbench.Check) (*spec.Failure, error) {
	return d.App.Rehearse(ctx, tree, data, func(ctx context.Context, stage workbench.Stage) (*spec.Failure, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPut, stage.Site.Origin+"/api/planted",
			strings.NewReader(strings.Join(d.faults, "+")))
		if err == nil {
			_, err = stage.Server.RoundTrip(request)
		}
		if err != nil {
			return nil, err
		}
		if slices.Contains(d.faults, "bad-role") {
			stage.Site.Roles["lead"] = "insert into leads (user_id) values ($1)"
		}
		return check(ctx, stage)
	})
}

func deskTree(t *testing.T, app apps.App) spec.Tree {
	tree, err := starter.NewApp(spec.Brief{Plan: spec.Plan{Name: "Desk"}}, spec.FeatureDatabase, spec.FeatureAccounts)
	require.NoError(t, err)
	files, err := spec.TreeOf(os.DirFS("testdata/desk"), ".")
	require.NoError(t, err)
	maps.Copy(tree, files)
	tree = starter.Completed(tree)
	migration, failure, err := sandboxed.New(app, func(context.Context) (spec.Tree, error) { return nil, nil }).Migrate(t.Context(), tree)
	require.NoError(t, err)
	require.Nil(t, failure)
	return starter.WithMigrations(tree, migration.Files)
}

func TestASoundAppPassesAndEachPlantedFaultIsNamed(t *testing.T) {
	app := appstest.New(t).App
	input := probe.Input{Tree: deskTree(t, app), Save: func(context.Context, []byte) (string, error) { return "picture", nil }}

	result, failure, err := probe.Run(t.Context(), desk{App: app}, input)
	require.NoError(t, err)
	require.Nil(t, failure)
	assert.Equal(t, probe.Passed, result.Status)
	assert.ElementsMatch(t, []string{"visitor", "member", "agent", "owner"}, result.Roles)
	assert.ElementsMatch(t, []string{"/", "/admin", "/board", "/contact", "/people/[id]", "/polls/[id]", "/queue", "/tickets/[id]"},
		result.Routes)
	assert.Empty(t, result.Notes)

	planted := map[string]string{
		"needs-a-row":    "The page /admin fails for a signed-in member.",
		"local-date":     "The page /tickets/[id] fails for someone with the role agent.",
		"reply-throws":   "Using “Send” on the page /tickets/[id] ends in an error.",
		"bad-role":       "Nobody can be given the role lead.",
		"open-admin":     "At /admin, a signed-in member can read someone else's email address, though the app never offers that.",
		"read-by-id":     "At /tickets/[id], a signed-in member can read what someone else entered, though the app never offers that.",
		"pin-as-anyone":  "A signed-in member can do what “Post” on the page /board does, to someone else's record or in their name.",
		"delete-anyones": "A signed-in member can do what “Delete” on the page / does, to someone else's record or in their name.",
		"anyone-solves":  "A signed-in member can do what “Solve” on the page /queue does, though the app never offers them that.",
		"open-handler": "A visitor who is not signed in can do what “Remove” on the page /board does, " +
			"though the app never offers them that.",
		"toast-only":   "“Send” on the page /contact seems to work, but saves nothing.",
		"browser-only": "What is entered with “Save wish” on the page /contact is kept only in that browser.",
		"dead-button":  "“Call us” on the page /contact does nothing.",
		"dead-link":    "A link on the page /contact leads to /pricing, which does not exist.",
		"deaf-search":  "The search on the page /queue ignores what is typed.",
	}
	result, failure, err = probe.Run(t.Context(), desk{app, append(slices.Collect(maps.Keys(planted)), "faint-text")}, input)
	require.NoError(t, err)
	require.True(t, failure.Hard())
	assert.Equal(t, probe.NeedsFixes, result.Status)
	assert.ElementsMatch(t, slices.Collect(maps.Values(planted)), failure.Plain)
	assert.Equal(t, "The search for crashes and leaks did not reach the page /people/[id]. "+
		"Some of /contact is hard to use for people with a disability.", result.Remarks())
	assert.Equal(t, "picture", failure.ScreenshotID)
	for _, evidence := range []string{
		`As a signed-in member, at desktop width: open /tickets/`, `fill in the fields, use "Send"`, "the replies table is locked",
		"has a hydration error", `db/roles.json:1: the statement for "lead" failed`, "changed solved in tickets",
		"/contact breaks the accessibility rule color-contrast",
	} {
		assert.Contains(t, failure.Log, evidence)
	}
}
