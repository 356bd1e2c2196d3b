package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

func TestCodeIsListedSearchedAndSavedOverALaterVersion(t *testing.T) {
	u := start(t, servertest.Options{})
	u.create(api.Message{Text: servertest.Prompt})
	u.seedVersion(1, spec.Tree{"notes.txt": []byte("\ufeffone\r\ntwo\r\n"), "package.json": []byte("{}")})
	u.seedVersion(2, spec.Tree{"notes.txt": []byte("\ufeffone\r\ntwo\r\nthree\r\n"), "package.json": []byte("{}")})
	assert.Equal(t, `[2,["package.json"]]`, u.get("/code").Get(`[version,files.#(readOnly)#.path]`).Raw)
	assert.Equal(t, `[["notes.txt",3]]`, u.get("/code/search?q=THREE").Get("matches.#.[path,line]").Raw)
	assert.Equal(t, `[]`, u.get("/code/search?q=three&version=1").Get("matches").Raw)
	for _, route := range []string{"POST /code", "POST /code/check", "POST /code/type-errors"} {
		refused := u.expect(http.StatusUnprocessableEntity, route, `{"base":2,"files":[{"path":"package.json","deleted":true}]}`)
		assert.Contains(t, refused.Get("error").Str, "ask for one in the chat")
		u.expect(http.StatusNotFound, route, `{"base":3,"files":[]}`)
	}
	u.expect(http.StatusBadRequest, "POST /code", `{"base":2,"files":[]}`)
	u.expect(http.StatusNotFound, "GET /code/progress?inputId=", nil)

	reached := make(chan struct{})
	u.Model.Handle("intent", modeltest.Hold("{", reached))
	u.expect(http.StatusAccepted, "POST /messages", api.Message{Text: "Think about it"})
	<-reached
	saved := u.expect(http.StatusAccepted, "POST /code", `{"base":1,"files":[{"path":"notes.txt","text":"ONE\ntwo\n"}]}`)
	progress := "/code/progress?inputId=" + saved.Get("inputId").Str
	assert.JSONEq(t, `{"state":"waiting"}`, u.get(progress).Body)
	stopped := u.get("").Get("running.id").Str
	u.expect(http.StatusOK, "POST /cancel", nil)
	u.rest()
	assert.JSONEq(t, `{"state":"dropped"}`, u.get("/code/progress?inputId="+stopped).Body)
	assert.JSONEq(t, `{"state":"saved","version":3}`, u.get(progress).Body)
	assert.Equal(t, "\ufeffONE\r\ntwo\r\nthree\r\n", u.get("/versions/3/files/notes.txt").Body)
	assert.Equal(t, "Edited notes.txt.", u.get("/versions").Get("versions.2.summary").Str)
}
