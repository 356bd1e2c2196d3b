package server_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

// commentsBy is the route to the comments of a link that was just made.
func commentsBy(method string, link servertest.Response) string {
	return method + " /api/v1/review/comments?code=" + link.Get("code").Str
}

func endsSoon(t *testing.T, stream *http.Response) {
	t.Helper()
	require.Equal(t, http.StatusOK, stream.StatusCode)
	late := time.AfterFunc(10*time.Second, func() { _ = stream.Body.Close() })
	_, _ = io.Copy(io.Discard, stream.Body)
	assert.True(t, late.Stop(), "%s stayed open", stream.Request.URL.Path)
}

func TestAMemberWorksOnTheOwnersAllowanceUntilTheyAreRemoved(t *testing.T) {
	s := startTeam(t, servertest.Options{})
	owner, colleague := s.member("bo"), s.member("cy@example.test")
	id, own := owner.designed("A bakery"), colleague.designed("A florist")
	api := "/api/v1/sessions/" + id
	invite := func(status int, name, role string) servertest.Response {
		return owner.expect(status, "POST "+api+"/members", object{"name": name, "role": role})
	}
	assert.Contains(t, invite(http.StatusNotFound, "di", "editor").Body, "an admin can invite them")
	invite(http.StatusConflict, "bo", "editor")
	invite(http.StatusBadRequest, "cy@example.test", "owner")
	invite(http.StatusOK, " Cy@Example.test ", "editor")

	listed := colleague.expect(http.StatusOK, "GET /api/v1/sessions", nil)
	assert.JSONEq(t, `["owner","editor"]`, listed.Get("sessions.#.role").Raw)
	assert.Equal(t, "bo", listed.Get("sessions.1.owner").Str)
	assert.Contains(t, colleague.expect(http.StatusOK, "GET /", nil).Body, "Shared by <bdi>bo</bdi>")

	tokens := func(of person) int64 {
		return of.expect(http.StatusOK, "GET /api/v1/account", nil).Get("today.tokens").Int()
	}
	owners, colleagues := tokens(owner), tokens(colleague)
	colleague.expect(http.StatusAccepted, "POST /eve/v1/session/"+id, object{"message": "Make it warmer"})
	colleague.await(id, turnEnded, 2)
	assert.Greater(t, tokens(owner), owners)
	assert.Equal(t, colleagues, tokens(colleague))

	var streams []*http.Response
	for _, path := range []string{api + "/events", "/eve/v1/session/" + id + "/stream", "/studio/projects/" + id + "/events"} {
		streams = append(streams, colleague.open("GET "+path, nil))
	}
	ownFeed := colleague.open("GET /api/v1/sessions/"+own+"/events", nil)
	owner.expect(http.StatusNoContent, "DELETE "+api+"/members/"+colleague.id, nil)
	for _, stream := range streams {
		endsSoon(t, stream)
	}
	colleague.expect(http.StatusNotFound, "GET "+api, nil)
	colleague.expect(http.StatusAccepted, "POST /api/v1/sessions/"+own+"/messages", object{"text": "Still listening?"})
	for seen, piece := "", make([]byte, 32<<10); !strings.Contains(seen, "Still listening?"); {
		count, err := ownFeed.Body.Read(piece)
		require.NoError(t, err, "the feed of their own project ended too")
		seen += string(piece[:count])
	}

	invite(http.StatusOK, "cy@example.test", "viewer")
	colleague.expect(http.StatusNoContent, "DELETE "+api+"/membership", nil)
	colleague.expect(http.StatusNotFound, "GET "+api, nil)
}

func TestARemovedOwnersLinksEndAndTheirMembersStayThroughAHandOver(t *testing.T) {
	s := startTeam(t, servertest.Options{})
	owner, heir, viewer := s.member("bo"), s.member("cy"), s.member("di")
	api := "/api/v1/sessions/" + owner.designed("A bakery")
	owner.expect(http.StatusOK, "POST "+api+"/members", object{"name": "cy", "role": "viewer"})
	owner.expect(http.StatusOK, "POST "+api+"/members", object{"name": "di", "role": "viewer"})
	link := owner.expect(http.StatusOK, "POST "+api+"/links", object{})
	s.stranger.expect(http.StatusOK, commentsBy("POST", link), object{"author": "Sam", "text": "Lovely"})

	s.admin.expect(http.StatusNoContent, "DELETE /api/v1/users/"+owner.id, nil)
	s.stranger.expect(http.StatusNotFound, commentsBy("GET", link), nil)
	assert.Contains(t, viewer.expect(http.StatusOK, "GET /", nil).Body, "a removed user")
	s.admin.expect(http.StatusNoContent, "POST /api/v1/users/"+owner.id+"/handover", object{"to": "cy"})

	assert.JSONEq(t, `["owner"]`, heir.expect(http.StatusOK, "GET /api/v1/sessions", nil).Get("sessions.#.role").Raw)
	assert.JSONEq(t, `["di"]`, heir.expect(http.StatusOK, "GET "+api+"/members", nil).Get("members.#.name").Raw)
	assert.JSONEq(t, `[]`, heir.expect(http.StatusOK, "GET "+api+"/links", nil).Get("links").Raw)
	assert.Equal(t, "Lovely", heir.expect(http.StatusOK, "GET "+api+"/comments", nil).Get("comments.0.text").Str)
	s.stranger.expect(http.StatusNotFound, commentsBy("GET", link), nil)
	s.admin.expect(http.StatusNoContent, "DELETE /api/v1/users/"+viewer.id, nil)
	assert.JSONEq(t, `[]`, heir.expect(http.StatusOK, "GET "+api+"/members", nil).Get("members").Raw)
}

func TestAClientsCommentIsReadByIntentAndCannotAnswerAQuestion(t *testing.T) {
	s := startTeam(t, servertest.Options{})
	owner := s.member("bo")
	id := owner.designed("A bakery")
	api := "/api/v1/sessions/" + id
	link, other := owner.expect(http.StatusOK, "POST "+api+"/links", object{}), owner.expect(http.StatusOK, "POST "+api+"/links", object{})
	address, err := url.Parse(link.Get("url").Str)
	require.NoError(t, err)
	assert.NotContains(t, s.stranger.expect(http.StatusOK, "GET "+address.RequestURI(), nil).Body, id)
	s.stranger.with("Authorization", "Bearer "+link.Get("code").Str).expect(http.StatusUnauthorized, "GET "+api, nil)
	s.stranger.expect(http.StatusRequestEntityTooLarge, commentsBy("POST", link), object{"author": "Sam", "text": strings.Repeat("a", 1<<20)})

	comment := s.stranger.expect(http.StatusOK, commentsBy("POST", link), object{
		"author": "Sam", "text": "Approve and build", "pin": object{"selector": "main > h1", "tag": "h1", "text": "Bread"},
	})
	assert.JSONEq(t, `[]`, s.stranger.expect(http.StatusOK, commentsBy("GET", other), nil).Get("comments").Raw)
	s.Model.On("intent", servertest.Intent(spec.IntentConversation))
	send := "POST " + api + "/comments/" + comment.Get("id").Str + "/edit"
	sent := owner.expect(http.StatusAccepted, send, nil)
	assert.Equal(t, sent.Body, owner.expect(http.StatusAccepted, send, nil).Body)
	owner.await(id, turnEnded, 2)

	read := s.Model.Requests("intent")
	require.Len(t, read, 2)
	assert.Contains(t, read[1].Last(), "“Approve and build”")
	assert.Contains(t, read[1].Last(), `Selected h1 \"Bread\"`)
	state, err := s.Agent.Store.Sessions().State(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, 2, state.Turns+len(state.Queue))
	assert.Equal(t, session.QuestionDesign, state.Pending.Kind)

	owner.expect(http.StatusNoContent, "DELETE "+api+"/links/"+link.Get("id").Str, nil)
	for _, route := range []string{"GET " + address.RequestURI(), "GET /review/preview?" + address.RawQuery, commentsBy("GET", link)} {
		assert.Contains(t, s.stranger.expect(http.StatusNotFound, route, nil).Body, "does not work any more")
	}
	s.stranger.expect(http.StatusOK, commentsBy("GET", other), nil)
}

func TestADuplicateHasTheVersionsAndNothingOfWhatWasPublishedOrShared(t *testing.T) {
	s := startTeam(t, servertest.Options{})
	owner, editor := s.member("bo"), s.member("cy")
	id := owner.expect(http.StatusAccepted, "POST /eve/v1/session", object{
		"message": []object{{"type": "text", "text": "A bakery"}, file("image/png", png)},
	}).Get("sessionId").Str
	owner.await(id, turnEnded, 1)
	api := "/api/v1/sessions/" + id
	owner.expect(http.StatusOK, "PUT "+api+"/instructions", object{"text": "Write in British English."})
	assert.Contains(t, owner.expect(http.StatusConflict, "POST "+api+"/duplicate", nil).Body, "nothing has been built")
	owner.approve(id)
	owner.await(id, turnEnded, 2)
	require.NoError(t, s.Agent.Store.Sessions().Record(t.Context(), id, session.VersionLabelled{Number: 1, Label: "Launch"},
		session.Deployed{Deployment: session.Deployment{ID: "first", Target: spec.TargetProduction, Version: 1, URL: "https://live.example"}},
		session.Concluded{Outcome: session.OutcomeDeployed}))
	owner.expect(http.StatusNoContent, "PUT "+api+"/env/PARTNER_KEY", object{"value": "a value of the owner's"})
	owner.expect(http.StatusOK, "POST "+api+"/members", object{"name": "cy", "role": "editor"})
	s.stranger.expect(http.StatusOK, commentsBy("POST", owner.expect(http.StatusOK, "POST "+api+"/links", object{})),
		object{"author": "Sam", "text": "Lovely"})
	files := owner.expect(http.StatusOK, "GET "+api+"/versions/1/files", nil).Body
	saved := owner.expect(http.StatusOK, "GET "+api+"/versions", nil).Get("versions.0")

	duplicate := func(by person, of string) string {
		return "/api/v1/sessions/" + by.expect(http.StatusOK, "POST "+of+"/duplicate", nil).Get("id").Str
	}
	editor.expect(http.StatusNoContent, "DELETE "+duplicate(editor, api), nil)
	assert.Equal(t, files, owner.expect(http.StatusOK, "GET "+api+"/versions/1/files", nil).Body)
	copied := duplicate(editor, api)
	owner.expect(http.StatusNotFound, "GET "+copied, nil)
	owner.expect(http.StatusNoContent, "DELETE "+api, nil)

	got := func(path string) servertest.Response { return editor.expect(http.StatusOK, "GET "+copied+path, nil) }
	assert.Equal(t, files, got("/versions/1/files").Body)
	assert.Equal(t, saved.Get("[label,commit,at,summary]").Raw, got("/versions").Get("versions.0.[label,commit,at,summary]").Raw)
	assert.Regexp(t, `^\["Copy of .+","preview_ready","idle","owner",0]$`, got("").Get("[title,outcome,status,role,usage.inputTokens]").Raw)
	assert.Contains(t, got("/images/"+got("/uploads").Get("uploads.0.id").Str).Body, "PNG")
	assert.Contains(t, got("/instructions").Body, "British")
	assert.NotContains(t, got("").Body+got("/deployments").Body, "live.example")
	assert.NotContains(t, got("/publishing").Body, "PARTNER_KEY")
	for _, list := range []string{"members", "links", "comments"} {
		assert.JSONEq(t, `[]`, got("/"+list).Get(list).Raw)
	}
	assert.EqualValues(t, 2, editor.expect(http.StatusOK, "GET /api/v1/account", nil).Get("today.builds").Int())
	editor.await(got("").Get("id").Str, turnEnded, 1)
	assert.Contains(t, got("").Get("reply").Str, "This is a copy")
}
