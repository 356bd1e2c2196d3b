// Package frame makes a preview fit the studio's frame, and adds the script that reports its errors and lets a user point
// at an element or edit it.
//
// It alters responses on their way to the frame. The app's files never hold the script, so no export or deployment can.
package frame

import (
	"bytes"
	"embed"
	"fmt"
	"html"
	"io"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ScriptPath is where a preview's origin serves the script.
const ScriptPath = folder + "picker.js"

const folder = "/__eveable/"

const policyHeader = "Content-Security-Policy"

var (
	//go:embed errors.js
	errorsScript []byte
	//go:embed picker.js
	pickerScript []byte
	// The script imports these when they are first needed.
	//go:embed editor/*.js
	modules embed.FS

	script = slices.Concat(errorsScript, pinsScript, pickerScript)
)

var (
	ancestorsDirective = regexp.MustCompile(`(?i)(^|[;,])\s*frame-ancestors\b[^;,]*`)
	scriptNonce        = regexp.MustCompile(`'nonce-([\w+/=-]+)'`)
)

// Transport wraps the way to a running app.
type Transport struct {
	App http.RoundTripper
	// Studio lists the origins that may frame the app and talk to the script.
	Studio []string
}

// RoundTrip passes on, untouched, everything but a page that is loaded into a frame.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if script := scriptAt(request.URL.Path); script != nil {
		return &http.Response{
			StatusCode: http.StatusOK, Request: request, Body: io.NopCloser(bytes.NewReader(script)), ContentLength: int64(len(script)),
			Header: http.Header{
				"Content-Type": {"text/javascript; charset=utf-8"}, "Content-Length": {strconv.Itoa(len(script))}, "Cache-Control": {"no-cache"},
			},
		}, nil
	}
	if request.Header.Get("Sec-Fetch-Dest") != "iframe" {
		return t.App.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.Header.Set("Accept-Encoding", "identity")
	// The browser's copy may be from a tab of its own, without the script.
	request.Header.Del("If-None-Match")
	request.Header.Del("If-Modified-Since")
	response, err := t.App.RoundTrip(request)
	if err == nil {
		t.admitStudio(response.Header)
		t.addScript(response)
	}
	return response, err
}

func scriptAt(path string) []byte {
	name, isOurs := strings.CutPrefix(path, folder)
	if !isOurs {
		return nil
	} else if path == ScriptPath {
		return script
	}
	module, _ := modules.ReadFile(name) // any other path is the app's
	return module
}

func (t Transport) admitStudio(header http.Header) {
	header.Del("X-Frame-Options")
	for i, policy := range header[policyHeader] {
		header[policyHeader][i] = ancestorsDirective.ReplaceAllString(policy, "$1")
	}
	header.Add(policyHeader, "frame-ancestors 'self' "+strings.Join(t.Studio, " "))
}

func (t Transport) addScript(response *http.Response) {
	header := response.Header
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	switch {
	case header.Get("Content-Encoding") != "":
		return
	case response.StatusCode >= http.StatusInternalServerError && mediaType != "text/html":
		asPage(response)
	case mediaType != "text/html" || response.Body == http.NoBody:
		return
	}
	nonce := ""
	if found := scriptNonce.FindStringSubmatch(strings.Join(header[policyHeader], " ")); found != nil {
		nonce = found[1]
	}
	tag := fmt.Sprintf(`<script src="%s" nonce="%s" data-studio="%s" data-status="%d"></script>`, ScriptPath, nonce,
		html.EscapeString(strings.Join(t.Studio, " ")), response.StatusCode)
	response.Body = &withTag{ReadCloser: response.Body, tag: tag}
	response.ContentLength = -1
	header.Del("Content-Length")
	header.Del("Etag")
	header.Set("Cache-Control", "no-store")
}
