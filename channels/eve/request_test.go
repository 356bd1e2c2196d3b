package eve

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

func read(t *testing.T, body string) (agent.Message, error) {
	var sent request
	require.NoError(t, json.Unmarshal([]byte(body), &sent))
	return sent.message(t.Context())
}

func file(mediaType, data string) string {
	return `{"type":"file","filename":"f","mediaType":"` + mediaType + `","data":"` + data + `"}`
}

func withParts(parts ...string) string { return `{"message":[` + strings.Join(parts, ",") + `]}` }

func TestEveryFormOfARequestIsRead(t *testing.T) {
	image := agent.Message{Uploads: []spec.Upload{{Name: "f", MediaType: "image/png", Data: []byte("hi")}}}
	for body, want := range map[string]agent.Message{
		`{"message":"Hi","clientContext":"a","inputResponses":null}`: {Text: "Hi", Context: "a"},
		`{"clientContext":["a","b"]}`:                                {Context: "a\nb"},
		`{"clientContext":{"a":1},"outputSchema":{"type":"object"}}`: {Context: `{"a":1}`, OutputSchema: object{"type": "object"}},
		`{"inputResponses":[{"requestId":"q","optionId":"stop"}]}`:   {Responses: []session.Response{{RequestID: "q", OptionID: "stop"}}},

		withParts(file("image/png", "aGk=")):                       image,
		withParts(file("image/png", "aGk")):                        image,
		withParts(file("image/png", "data:image/png;base64,aGk=")): image,
		withParts(file("text/plain", "//5oAGkA")):                  {Text: "hi"}, // UTF-16, as Notepad saves it

		withParts(`{"type":"text","text":"Menu:"}`, file("Text/Plain", "data:,rye%20loaf")): {Text: "Menu:\n\nrye loaf"},

		withParts(file("Text/CSV", "aGk=")): {Uploads: []spec.Upload{{Name: "f", MediaType: "Text/CSV", Data: []byte("hi")}}},
	} {
		got, err := read(t, body)
		require.NoError(t, err, body)
		assert.Equal(t, want, got, body)
	}
}

func TestABadRequestIsRefusedWithItsCause(t *testing.T) {
	image := file("image/png", "aGk=")
	for _, bad := range []struct {
		body   string
		status int
		cause  string
	}{
		{`{"message":7}`, 400, "message must be"},
		{withParts(`{"type":"audio"}`), 400, "must have the type"},
		{withParts(file("", "aGk=")), 400, "with mediaType and data"},
		{withParts(file("image/png", "%%")), 400, `"f" cannot be read`},
		{withParts(file("text/plain", "/w==")), 415, "not text in UTF-8"},
		{withParts(strings.Repeat(image+",", agent.MaxUploads) + image), 413, "more than 10 files"},
		{`{"inputResponses":[]}`, 400, "inputResponses"},
		{`{"inputResponses":[{"optionId":"stop"}]}`, 400, "inputResponses"},
		{`{"inputResponses":[{"requestId":"q","option":"stop"}]}`, 400, "inputResponses"},
		{`{"clientContext":["a",""]}`, 400, "clientContext"},
		{`{"clientContext":7}`, 400, "clientContext"},
	} {
		_, err := read(t, bad.body)
		var refused *refusal.Error
		require.ErrorAs(t, err, &refused, bad.body)
		assert.Equal(t, bad.status, refused.Status, bad.body)
		assert.Contains(t, refused.Reason, bad.cause)
	}
}
