package server_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/mux"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/server/servertest"
)

// mark is in the name or the text of all that the first user has.
const mark = "first-users-mark"

// A route without one of the first user's things in its path must be in one of these lists.
var (
	forAnyone = []string{
		"/eve/v1/health", "/sign-in", "/join", "/studio/assets/{name}", "/api/v1/auth/setup", "/api/v1/auth/login", "/api/v1/auth/join",
		"/sign-in/callback", "/api/v1/auth/openid/start", "/api/v1/auth/openid/finish",
		"/review", "/review/preview", "/api/v1/review/comments",
	}
	forAdmins = []string{
		"/metrics", "/settings", "/api/v1/settings", "/api/v1/settings/{service}", "/api/v1/settings/{service}/test",
		"/api/v1/settings/model/list", "/brand", "/api/v1/brand", "/api/v1/brand/logo",
		"/users", "/api/v1/users", "/api/v1/users/{userId}", "/api/v1/users/{userId}/reset", "/api/v1/invitations",
		"/api/v1/invitations/{invitationId}", "/api/v1/users/{userId}/handover",
	}
	// forEachUser answer about the sender's own things. MCP configurations go by names that each user chooses.
	forEachUser = []string{
		"/", "/account", "/workspaces", "/mcp-servers", "/studio/fonts/{name}", "/eve/v1/info", "/eve/v1/session",
		"/api/v1/info", "/api/v1/openapi.json", "/api/v1/sessions", "/api/v1/workspaces",
		"/api/v1/auth/logout", "/api/v1/account", "/api/v1/account/password", "/api/v1/account/credentials", "/api/v1/account/tokens",
		"/api/v1/account/identity",
		"/api/v1/mcp-configurations", "/api/v1/mcp-configurations/{configuration}", "/api/v1/mcp-configurations/{configuration}/default",
		"/api/v1/mcp-configurations/{configuration}/servers", "/api/v1/mcp-configurations/{configuration}/servers/{server}",
		"/api/v1/mcp-configurations/{configuration}/servers/{server}/test",
	}
)

var pathVariable = regexp.MustCompile(`\{(\w+)[^}]*\}`)

func saveMCP(owner person, name string) {
	owner.expect(http.StatusNoContent, "PUT /api/v1/mcp-configurations/"+name, object{
		"json": strings.ReplaceAll(mcpServers, "/mcp", "/"+mark),
	})
}

// estate is what the first user has, by the path variable that names it.
type estate struct {
	t *testing.T
	// owned name something of the first user's. Within name a part of it, or something that nobody owns.
	owned, within map[string]string
}

func estateOf(t *testing.T, s *team, first person) estate {
	id := first.expect(http.StatusAccepted, "POST /eve/v1/session", object{
		"message": []object{{"type": "text", "text": mark}, file("image/png", png)},
	}).Get("sessionId").Str
	first.await(id, turnEnded, 1)
	api := "/api/v1/sessions/" + id
	first.expect(http.StatusNoContent, "PATCH "+api, object{"title": mark})
	first.expect(http.StatusNoContent, "PUT "+api+"/env/PARTNER_KEY", object{"value": "a value of the first user's"})
	saveMCP(first, "tools")
	link := first.expect(http.StatusOK, "POST "+api+"/links", object{"name": mark})
	comment := s.stranger.expect(http.StatusOK, commentsBy("POST", link), object{"author": "Sam", "text": mark})
	found, err := s.Agent.Store.Sessions().Find(t.Context(), id)
	require.NoError(t, err)
	return estate{
		t: t,
		owned: map[string]string{
			"id": id, "previewName": found.PreviewName,
			"workspaceId":  first.expect(http.StatusOK, "POST /api/v1/workspaces", object{"name": mark}).Get("id").Str,
			"credentialId": first.expect(http.StatusOK, "POST /api/v1/account/tokens", object{"name": mark}).Get("id").Str,
		},
		within: map[string]string{
			"image": first.expect(http.StatusOK, "GET "+api+"/uploads", nil).Get("uploads.0.id").Str, "name": "PARTNER_KEY",
			"version": "1", "path": "app/page.tsx", "fingerprint": "a", "deployment": "a", "of": "preview", "tab": "files",
			"host": "www.shop.example", "message": "1", "table": "a", "row": "a", "item": "a", "dump": "a",
			"configuration": "tools", "server": "docs", "service": "model", "userId": first.id,
			"direction": "1", "memberId": "a", "link": link.Get("id").Str, "comment": comment.Get("id").Str,
			"invitationId": s.admin.expect(http.StatusOK, "POST /api/v1/invitations", object{"note": mark}).Get("id").Str,
		},
	}
}

// fill gives a route's path for the first user's things, and for things that do not exist.
func (e estate) fill(template string) (theirs, missing string) {
	theirs, missing = template, template
	for _, variable := range pathVariable.FindAllStringSubmatch(template, -1) {
		value, isOwned := e.owned[variable[1]]
		absent := "none"
		if !isOwned {
			value, absent = e.within[variable[1]], e.within[variable[1]]
		}
		require.NotEmpty(e.t, value, "%s: say in estateOf what %s names", template, variable[0])
		theirs, missing = strings.Replace(theirs, variable[0], value, 1), strings.Replace(missing, variable[0], absent, 1)
	}
	return theirs, missing
}

func (e estate) holdings(first person) (all []string) {
	own := "sessions/" + e.owned["id"]
	for _, path := range []string{
		"sessions", own, own + "/publishing", own + "/members", own + "/links", own + "/comments", "workspaces", "mcp-configurations",
	} {
		all = append(all, first.expect(http.StatusOK, "GET /api/v1/"+path, nil).Body)
	}
	return all
}

func eachRoute(t *testing.T, s *team, check func(method, template string)) {
	require.NoError(t, s.Router.Walk(func(route *mux.Route, _ *mux.Router, _ []*mux.Route) error {
		template, err := route.GetPathTemplate()
		require.NoError(t, err)
		methods, err := route.GetMethods()
		require.NoError(t, err, template)
		for _, method := range methods {
			check(method, template)
		}
		return nil
	}))
}

func TestASecondUserReachesNothingOfTheFirstsOnAnyRoute(t *testing.T) {
	s := startTeam(t, servertest.Options{})
	first, second := s.member("first"), s.member("second")
	has := estateOf(t, s, first)
	before := has.holdings(first)

	var ownedRoutes []string
	check := func(method, template string) {
		theirs, missing := has.fill(template)
		route, listed := method+" "+theirs, pathVariable.ReplaceAllString(template, "{$1}")
		if slices.Contains(forAnyone, listed) {
			assert.NotContains(t, s.stranger.send(route, "{}").Body, mark, route)
			return
		}
		assert.Equal(t, http.StatusUnauthorized, s.stranger.send(route, "{}").Status, route)
		if listed == "/api/v1/auth/logout" {
			return // it would end the second user's token
		}
		body, noSuchThing := "{}", http.StatusNotFound
		if method == http.MethodPost && strings.HasPrefix(listed, "/eve/v1/session/{id}") {
			noSuchThing = http.StatusConflict // as Eve 1.9 has it
			if listed == "/eve/v1/session/{id}" {
				body = `{"message": "Hello"}`
			}
		}
		answer := second.send(route, body)
		assert.NotContains(t, answer.Body, mark, route)
		switch {
		case theirs != missing:
			ownedRoutes = append(ownedRoutes, route)
			assert.Equal(t, noSuchThing, answer.Status, route)
			assert.Equal(t, second.send(method+" "+missing, body).Body, answer.Body, "%s tells that it exists", route)
			// Were these the same too, the id would be no real one, and the 404 would prove nothing.
			if method == http.MethodGet {
				for _, allowed := range []person{first, s.admin} {
					assert.NotEqual(t, allowed.send(method+" "+missing, nil).Body, allowed.send(route, nil).Body, route)
				}
			}
		case slices.Contains(forAdmins, listed):
			assert.Equal(t, http.StatusForbidden, answer.Status, route)
		default:
			assert.Contains(t, forEachUser, listed, "say who this route is for")
			assert.NotContains(t, answer.Body, has.owned["id"], route)
		}
	}
	eachRoute(t, s, check)
	assert.Greater(t, len(ownedRoutes), 50)
	assert.NotContains(t, second.send("GET /api/v1/workspaces/default", nil).Body, mark)
	assert.Equal(t, before, has.holdings(first))
	assert.Contains(t, s.admin.expect(http.StatusOK, "GET /api/v1/sessions", nil).Body, mark)
}

// These say what the roles mean apart from the service's own lists, so that a new route fails here until both agree on it.
var (
	ownersAlone = regexp.MustCompile(`^DELETE /api/v1/sessions/\{id}$|^PUT .*/data/\{of}$|` +
		`\{id}/(members|links|share|owner-link|insforge|end|reset|repo)(/|$)`)
	keptFromViewers = regexp.MustCompile(`}/(publishing|health|visits|outside|domains|data|dumps|inbox|apps|code/progress|editable)(/|$)`)
	pageTabs        = map[string]bool{
		"preview": true, "requirements": true, "files": true, "versions": true, "security": true, "screenshots": true, "cost": true,
		"instructions": true, "manage": false, "inbox": false, "deployments": false,
	}
)

func TestAnEditorAndAViewerGetWhatTheirRolesAllowOnEveryRoute(t *testing.T) {
	s := startTeam(t, servertest.Options{})
	first, editor, viewer := s.member("first"), s.member("editor"), s.member("viewer")
	has := estateOf(t, s, first)
	id := has.owned["id"]
	for _, role := range []string{"editor", "viewer"} {
		first.expect(http.StatusOK, "POST /api/v1/sessions/"+id+"/members", object{"name": role, "role": role})
	}
	try := func(member person, allowed func(method, route string) bool) (admitted int) {
		eachRoute(t, s, func(method, template string) {
			theirs, missing := has.fill(template)
			route := method + " " + pathVariable.ReplaceAllString(template, "{$1}")
			if theirs == missing || strings.HasSuffix(route, "/membership") {
				return
			}
			answer := member.send(method+" "+theirs, "{}")
			switch ofTheSession := strings.Contains(route, "{id}") || strings.Contains(route, "{previewName}"); {
			case !ofTheSession:
				assert.Equal(t, http.StatusNotFound, answer.Status, "%s came along with the project", route)
			case allowed(method, route):
				admitted++
				assert.NotEqual(t, http.StatusForbidden, answer.Status, "%s: list it in channels/web/roles.go, or here as kept from them", route)
				assert.NotContains(t, answer.Body, "no such session", route)
			default:
				assert.Equal(t, http.StatusForbidden, answer.Status, route)
			}
		})
		return admitted
	}

	before := has.holdings(first)
	assert.Greater(t, try(viewer, func(method, route string) bool {
		return (method == http.MethodGet || method == http.MethodHead) && !ownersAlone.MatchString(route) && !keptFromViewers.MatchString(route)
	}), 25)
	assert.Equal(t, before, has.holdings(first))
	page := viewer.expect(http.StatusOK, "GET /projects/"+id, nil).Body
	for tab, forViewers := range pageTabs {
		assert.Equal(t, forViewers, strings.Contains(page, `data-tab="`+tab+`"`), tab)
		for _, route := range []string{"GET /projects/" + id + "/" + tab, "GET /studio/projects/" + id + "/panels/" + tab} {
			editor.expect(http.StatusOK, route, nil)
			viewer.expect(map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[forViewers], route, nil)
		}
	}
	// The owner's page must not be the one that was kept from the viewer's visit.
	assert.NotContains(t, first.expect(http.StatusOK, "GET /projects/"+id, nil).Body, "data-role")
	assert.Greater(t, try(editor, func(_, route string) bool { return !ownersAlone.MatchString(route) }), 100)
}
