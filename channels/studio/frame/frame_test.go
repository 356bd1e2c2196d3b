package frame_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/channels/studio/frame"
)

func TestOnlyAFramedPageIsAltered(t *testing.T) {
	const content, policy = "<p>Hello</p>", "script-src 'nonce-abc'; Frame-Ancestors 'none'; img-src 'self'"
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Content-Security-Policy", policy)
		if r.FormValue("fail") != "" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = io.WriteString(w, r.FormValue("before")+content)
	}))
	defer app.Close()
	get := func(path, destination string) (http.Header, string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, app.URL+path, nil)
		require.NoError(t, err)
		request.Header.Set("Sec-Fetch-Dest", destination)
		response, err := frame.Transport{App: app.Client().Transport, Studio: []string{"http://localhost:2000"}}.RoundTrip(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.Header, string(body)
	}

	header, body := get("/?type=text/html", "iframe")
	assert.True(t, strings.HasPrefix(body, content+`<script src="`+frame.ScriptPath+`" nonce="abc"`), body)
	assert.Empty(t, header.Get("X-Frame-Options"))
	assert.Empty(t, header.Get("Content-Length"))
	assert.Equal(t, "no-store", header.Get("Cache-Control"))
	assert.Equal(t, []string{"script-src 'nonce-abc';; img-src 'self'", "frame-ancestors 'self' http://localhost:2000"},
		header["Content-Security-Policy"])

	header, body = get("/?type=text/html", "document")
	assert.Equal(t, content, body)
	assert.Equal(t, "DENY", header.Get("X-Frame-Options"))
	assert.Equal(t, policy, header.Get("Content-Security-Policy"))

	_, body = get("/?type=application/json", "iframe")
	assert.Equal(t, content, body)
	_, body = get("/?type=text/html&before=<html><head><title>", "iframe")
	assert.Regexp(t, `^<html><head><script [^>]+></script><title>`+content+`$`, body)
	_, body = get("/?type=text/plain&fail=1", "iframe")
	assert.Regexp(t, `<pre>&lt;p&gt;Hello&lt;/p&gt;</pre><script [^>]+ data-status="500">`, body)

	_, body = get(frame.ScriptPath, "script")
	assert.Contains(t, body, "eveable:picked")
	header, body = get("/__eveable/editor/main.js", "script")
	assert.Equal(t, "text/javascript; charset=utf-8", header.Get("Content-Type"))
	assert.Contains(t, body, "eveable:edit")
	for _, path := range []string{"/editor/main.js", "/__eveable/editor", "/__eveable/frame.go"} {
		_, body = get(path, "script")
		assert.Equal(t, content, body, path)
	}
}
