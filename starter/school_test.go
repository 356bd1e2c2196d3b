package starter_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/ownerlink"
	"github.com/eveable/eveable/internal/spec"
)

// school is a model-written app with roles and mail.
func school(t *testing.T) spec.Tree {
	t.Helper()
	own, err := spec.TreeOf(os.DirFS("testdata"), "school")
	require.NoError(t, err)
	tree := newApp(t, spec.FeatureRoles, spec.FeatureMail)
	maps.Copy(tree, own)
	return tree
}

func TestRolesAndAccountMail(t *testing.T) {
	b := build(t, school(t))
	for name, test := range map[string]func(*testing.T, database){
		"only the owner gives a closed role":   onlyTheOwnerGivesRoles,
		"an invitation works once":             anInvitationWorksOnce,
		"demo accounts stay in the preview":    demoAccountsStayInThePreview,
		"a password is reset by mail":          aPasswordIsResetByMail,
		"links and answers follow the setting": linksFollowTheSettings,
		"mail reaches a real mail server":      mailArrives,
		"people use the pages in a browser":    peopleUseThePages,
	} {
		t.Run(name, func(t *testing.T) { test(t, b.newDatabase(t)) })
	}
}

func (s *server) owner() visitor {
	s.t.Helper()
	owner := s.visitor().sign("up", "boss")
	require.Equal(s.t, http.StatusOK, owner.claim(ownerlink.URL("", authSecret, time.Now())))
	return owner
}

func (v visitor) act(action string, arguments ...string) answer {
	body, _ := json.Marshal(append([]string{action}, arguments...))
	return v.send("POST", "/api/act", string(body))
}

// role is what the guard for teachers and sellers makes of someone.
func (v visitor) role() string {
	got := v.send("GET", "/api/staff", "")
	switch {
	case got.status == http.StatusNotFound:
		return "refused"
	case strings.Contains(got.body, "Welcome back"):
		return "sent to sign in"
	}
	return got.body
}

func (d database) idOf(name string) string {
	return d.query("select id from auth_user where name = '" + name + "'")[0]
}

func login(name, secret string) string {
	return fmt.Sprintf(`{"name": %q, "email": "%s@example.com", "password": %q}`, name, name, secret)
}

var linkToken = regexp.MustCompile(`#([\w.-]+)`)

func tokenIn(t *testing.T, text string) string {
	t.Helper()
	found := linkToken.FindStringSubmatch(text)
	require.NotNil(t, found, text)
	return found[1]
}

func onlyTheOwnerGivesRoles(t *testing.T, db database) {
	app := db.start("TEST_MODE=1")
	owner, ana := app.owner(), app.visitor().sign("up", "ana")
	id := db.idOf("ana")
	assert.Equal(t, []string{"owner", "refused", "sent to sign in"}, []string{owner.role(), ana.role(), app.visitor().role()})

	greedy := `{"role": "teacher", ` + login("greedy", password)[1:]
	assert.Equal(t, http.StatusBadRequest, app.visitor().send("POST", "/api/auth/sign-up/email", greedy).status)
	assert.Equal(t, http.StatusBadRequest, ana.send("POST", "/api/auth/update-user", `{"role": "teacher"}`).status)
	for _, endpoint := range []string{"set-role", "impersonate-user", "set-user-password", "remove-user", "create-user"} {
		assert.Equal(t, http.StatusNotFound, owner.send("POST", "/api/auth/admin/"+endpoint, `{"userId": "`+id+`"}`).status, endpoint)
	}
	for _, closed := range []string{"teacher", "owner", "admin", "seller,teacher"} {
		assert.Equal(t, "false", ana.act("choose", closed).body, closed)
	}
	for _, action := range []string{"change", "suspend", "invite", "grant"} {
		assert.Equal(t, http.StatusNotFound, ana.act(action, id, "teacher").status, action)
	}
	assert.Equal(t, http.StatusNotFound, ana.send("GET", "/admin/people", "").status)
	assert.Equal(t, "refused", ana.role())

	assert.Equal(t, "true", ana.act("choose", "seller").body)
	assert.Equal(t, "seller", ana.role())
	assert.Equal(t, http.StatusNotFound, ana.act("grantAsSeller", id, "seller").status, "an open role gives none")
	assert.Contains(t, owner.act("change", id, "owner").body, "no such role")
	owner.act("change", id, "teacher")
	assert.Equal(t, "false", ana.act("choose", "seller").body, "what the owner gave stays")
	assert.Equal(t, "teacher", ana.role())
	assert.Equal(t, `["ana"]`, owner.act("holders", "teacher").body)

	db.query("insert into auth_user (id, name, email) values ('new', 'new', 'new@pupils.example')")
	for _, refused := range [][2]string{{"new", "owner"}, {id, "seller"}, {db.idOf("boss"), "seller"}} {
		assert.Equal(t, "false", ana.act("grant", refused[0], refused[1]).body, refused)
	}
	assert.Equal(t, "true", ana.act("grant", "new", "seller").body)
	assert.Equal(t, `["new"]`, owner.act("holders", "seller").body)
	db.query("delete from auth_user where id = 'new'")

	assert.Contains(t, owner.act("suspend", db.idOf("boss"), "yes").body, "error")
	owner.act("suspend", id, "yes")
	assert.Equal(t, "sent to sign in", ana.role())
	assert.Contains(t, ana.send("POST", "/api/auth/sign-in/email", login("ana", password)).body, "BANNED_USER")
	assert.Equal(t, `[]`, owner.act("holders", "teacher").body)
	owner.act("suspend", id, "no")
	assert.Equal(t, "teacher", ana.sign("in", "ana").role())
	db.query("update auth_user set role = 'owner' where name = 'ana'")
	assert.Equal(t, "refused", ana.role(), "a role that is not declared is none")
	db.query("update auth_user set banned = true where name = 'ana'")
	assert.Equal(t, "sent to sign in", ana.role(), "a session that is left does not count")

	db.query(`insert into auth_user (id, name, email, created_at)
		select n, 'pupil ' || n, n || '@pupils.example', 'epoch'::timestamptz - n * interval '1 day' from generate_series(1, 24) n`)
	for search, want := range map[string]string{" ANA@ ": `["ana"]`, "24 pupil": `["pupil 24"]`, "%": `[]`, "_": `[]`, "\\\x00'": `[]`} {
		assert.Equal(t, want, owner.act("find", search, "1").body, search)
	}
	assert.Equal(t, `["pupil 24"]`, owner.act("find", "", "1e30").body, "the last page")
}

func anInvitationWorksOnce(t *testing.T, db database) {
	app := db.start("TEST_MODE=1")
	owner, ana, other := app.owner(), app.visitor().sign("up", "ana"), app.visitor().sign("up", "other")
	invite := func() string { return tokenIn(t, owner.act("invite", " Ana@Example.com ", "teacher").body) }
	assert.Contains(t, owner.act("invite", "a@example.com, b@example.com", "teacher").body, "one email address")
	assert.Contains(t, owner.act("invite", "a@example.com", "owner").body, "no such role")

	replaced, token := invite(), invite()
	assert.Contains(t, db.mailTo("ana"), app.origin+"/invitation#"+token)
	assert.NotContains(t, db.query("select app_invitations from app_invitations")[0], token)
	assert.JSONEq(t, `{"email": "ana@example.com", "label": "Teacher"}`, app.visitor().act("read", token).body)
	assert.Equal(t, []string{"false", "false"}, []string{ana.act("accept", replaced).body, other.act("accept", token).body})

	var both sync.WaitGroup
	answers := make([]string, 2)
	for i := range answers {
		both.Go(func() { answers[i] = ana.act("accept", token).body })
	}
	both.Wait()
	assert.ElementsMatch(t, []string{"true", "false"}, answers)
	assert.Equal(t, []string{"teacher", "refused"}, []string{ana.role(), other.role()})

	owner.act("suspend", db.idOf("other"), "yes")
	token = tokenIn(t, owner.act("invite", "other@example.com", "teacher").body)
	owner.act("suspend", db.idOf("other"), "no")
	assert.Equal(t, "true", other.sign("in", "other").act("accept", token).body, "they were restored so that they could accept")

	token = invite()
	owner.act("change", db.idOf("ana"), "member")
	assert.Equal(t, "false", ana.act("accept", token).body, "the owner has since decided otherwise")
	token = invite()
	db.query("update app_invitations set expires_at = now() - interval '1 minute'")
	assert.Equal(t, []string{"null", "false", "refused"}, []string{ana.act("read", token).body, ana.act("accept", token).body, ana.role()})
}

func demoAccountsStayInThePreview(t *testing.T, db database) {
	signIn := func(v visitor, role string) int {
		return v.send("POST", "/api/auth/demo-sign-in", `{"role": "`+role+`"}`).status
	}
	address := "EVEABLE_APP_URL=http://localhost:2999" // Its port names the cookie.
	preview := db.start("DEMO_MODE=1", "TEST_MODE=1", address)
	someone := preview.visitor()
	for _, step := range [][2]string{{"member", "refused"}, {"seller", "seller"}, {"teacher", "teacher"}, {"owner", "owner"}} {
		require.Equal(t, http.StatusOK, signIn(someone, step[0]), preview.log())
		assert.Equal(t, step[1], someone.role())
	}
	assert.Equal(t, http.StatusBadRequest, signIn(someone, "admin"))
	token := tokenIn(t, someone.act("invite", "ana@example.com", "teacher").body)
	assert.Equal(t, "owner", preview.visitor().sign("up", "first").role())
	preview.stop()

	for _, setting := range []string{"DEMO_MODE=1", address} {
		app := db.start(setting)
		assert.Equal(t, http.StatusNotFound, signIn(app.visitor(), "owner"), setting)
		assert.NotContains(t, app.visitor().send("GET", "/sign-in", "").body, "Try it as", setting)
		if setting != "DEMO_MODE=1" {
			someone.origin, someone.client.Transport = app.origin, &http.Transport{DialContext: app.dial}
			assert.Equal(t, "sent to sign in", someone.role(), "the preview's cookie is void")
			assert.Equal(t, "null", someone.act("read", token).body)
		}
		app.stop()
	}
	assert.Equal(t, []string{"first"}, db.query("select name from auth_user union select title from lessons"))
}
