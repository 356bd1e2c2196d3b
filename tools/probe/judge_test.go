package probe

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/browser"
	"github.com/eveable/eveable/sandbox/workbench"
)

func TestWhatCountsAsAFaultOfAControl(t *testing.T) {
	const (
		typed  = `"filled": true, "mutated": true, "typed": ["zqxmarkaaba"]`
		posted = typed + `, "calls": [{"method": "POST", "status": 200}]`
		lost   = "saves nothing"
	)
	form := func(name string) control {
		return control{Kind: kindSubmit, Name: name, Label: name, Fields: 1, InForm: true}
	}
	saved := func(row string) string {
		return posted + `, "changes": [{"table": "events", "after": {` + row + `}}], "entries": [` +
			`{"name": "title", "word": "zqxmarkaaba"}, {"name": "venueName", "label": "Venue", "word": "zqxmarkaabb"}]`
	}
	edited := func(found, after string) string {
		return posted + `, "found": {` + found + `}, "changes": [{"table": "recipes", ` +
			`"before": {"title": "Zqxmarkaaaa", "method": "Zqxmarkaaab"}, "after": {"title": "Zqxmarkaaba", "method": ` + after + `}}]`
	}
	for name, c := range map[string]struct {
		control    control
		outcome    string
		noDatabase bool
		want       string
	}{
		"a toast alone":      {control: form("Save"), outcome: posted + `, "text": "Saved."`, want: lost},
		"a silent reset":     {control: form("Save"), outcome: posted, want: lost},
		"a toast in German":  {control: form("Speichern"), outcome: posted + `, "text": "Gespeichert"`, want: lost},
		"only React's state": {control: form("Add"), outcome: typed + `, "text": "Zqxmarkaaba"`, want: lost},
		"a delete in the page": {control: control{Kind: kindButton, Wired: true, Name: "Delete", Record: "Zqxmarkaaaa"},
			outcome: `"mutated": true`, want: lost},
		"only a timestamp": {
			control: form("Save"), want: lost,
			outcome: posted + `, "changes": [{"table": "notes", "before": {"updated_at": 1}, "after": {"updated_at": 2}}]`,
		},
		"only the browser": {control: form("Save"), outcome: typed + `, "storage": {"notes": "Zqxmarkaaba"}`, want: "only in that browser"},
		"no handler":       {control: control{Kind: kindButton, Name: "Export"}, want: "does nothing"},
		"a 500":            {control: form("Pay"), outcome: `"serverErrors": ["POST /pay answered 500"]`, want: "ends in an error"},
		"a field that is dropped": {
			control: form("Post"), outcome: saved(`"title": "Zqxmarkaaba", "venue_name": null`), want: "does not save “Venue”",
		},
		"two fields that are swapped": {
			control: form("Post"), outcome: saved(`"title": "Zqxmarkaabb", "venue_name": "Zqxmarkaaba"`), want: "saves “title” as “Venue”",
		},
		"an edit that opens with a field empty": {
			control: form("Save"), outcome: edited(`"title": "Zqxmarkaaaa", "method": ""`, `""`), want: "erases the “method”",
		},
		"an edit that loses a field which it showed": {
			control: form("Save"), outcome: edited(`"title": "Zqxmarkaaaa", "method": "Zqxmarkaaab"`, `null`), want: "erases the “method”",
		},
		"a withdrawal in words alone": {
			control: control{Kind: kindSubmit, Name: "Yes, withdraw", InForm: true}, want: lost,
			outcome: `"mutated": true, "calls": [{"method": "POST", "status": 200}], "text": "You have withdrawn."`,
		},

		"a field in its column":     {control: form("Post"), outcome: saved(`"title": "Zqxmarkaaba", "venue_name": "zqxmarkaabb"`)},
		"a field in another":        {control: form("Post"), outcome: saved(`"title": "Zqxmarkaaba at Zqxmarkaabb", "venue_name": ""`)},
		"a field that is hashed":    {control: form("Post"), outcome: saved(`"title": "Zqxmarkaaba", "venue_name": "9f86d081"`)},
		"an empty field that keeps": {control: form("Save"), outcome: edited(`"title": "Zqxmarkaaaa", "method": ""`, `"Zqxmarkaaab"`)},
		"a step that clears a note": {control: form("Approve"), outcome: edited(`"method": ""`, `""`)},
		"a field that has no row":   {control: form("Post"), outcome: saved(`"title": "Zqxmarkaaba"`)},

		"a row":                {control: form("Save"), outcome: posted + `, "changes": [{"table": "notes", "after": {"id": 1}}]`},
		"a mail":               {control: form("Send"), outcome: posted + `, "text":"Sent", "changes":[{"table":"app_mail", "after":{"id":1}}]`},
		"a cookie":             {control: form("Save"), outcome: posted + `, "cookies": "name=Zqxmarkaaba"`},
		"a mail client":        {control: form("Send"), outcome: typed + `, "handed": true, "text": "Message sent"`},
		"a refusal":            {control: form("Save"), outcome: posted + `, "alerts": 1, "text": "Too short."`},
		"a plain refusal":      {control: form("Save"), outcome: posted + `, "text": "That name is taken."`},
		"a discreet answer":    {control: form("Send"), outcome: posted + `, "text": "If we know you, a link was sent."`},
		"a calculator":         {control: form("Submit"), outcome: typed + `, "text": "Total: 30"`},
		"a draft":              {control: form("Save"), outcome: typed + `, "storage": {"draft": "Zqxmarkaaba"}`},
		"no database":          {control: form("Save"), outcome: typed + `, "storage": {"notes": "Zqxmarkaaba"}`, noDatabase: true},
		"a sign-in first":      {control: form("Post"), outcome: posted + `, "path": "/sign-in"`},
		"a request still open": {control: form("Save"), outcome: posted + `, "unsettled": true`},
		"the chosen tab":       {control: control{Kind: kindButton, Name: "All", Current: true}},
		"nothing to reset":     {control: control{Kind: kindButton, Name: "Reset", Wired: true}},
		"a line of a larger form": {
			control: form("Add"), outcome: typed + `, "text": "Zqxmarkaaba", "controls": [{"label": "Save recipe"}]`,
		},
		"a step of several": {
			control: form("Save"), outcome: typed + `, "text": "Saved.", "controls": [{"key": "next", "kind": "submit", "fields": 2}]`,
		},
		"a key that is not set": {
			control: form("Pay"),
			outcome: `"serverErrors": ["POST /pay answered 500"], "calls": [{"status": 500, "answer": "STRIPE_KEY is missing"}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := outcome{sight: sight{Path: "/notes"}}
			require.NoError(t, json.Unmarshal([]byte("{"+c.outcome+"}"), &o))
			op := operator{w: &walk{facts: facts{hasDatabase: !c.noDatabase}}, kept: map[string]bool{"zqxmarkaaaa": true}}
			found := op.judge(place{address: "/notes", steps: []control{c.control}}, o)
			if c.want == "" {
				assert.Nil(t, found)
				return
			}
			require.NotNil(t, found)
			assert.Contains(t, found.plain, c.want)
			assert.Equal(t, c.want != "ends in an error", found.soft)
		})
	}
}

// home is an app of one page, whose first loads end in a way that a test chooses.
type home struct {
	loads []string
	pulse error
}

func (h *home) Pulse(context.Context, browser.Site) error { return h.pulse }

func (h *home) Probe(_ context.Context, request, answer any) error {
	reply := `{"status": 200, "path": "/", "page": true}`
	if request.(arguments)["action"] == "open" && len(h.loads) > 0 {
		reply, h.loads = h.loads[0], h.loads[1:]
	}
	return json.Unmarshal([]byte(reply), answer)
}

func (h *home) check(t *testing.T) (*spec.Failure, error) {
	w, logged := walk{}.next(Input{}, true), ""
	w.driver = driver{script: h}
	w.log = func() string {
		logged += "a line of the log\n"
		return logged
	}
	if err := w.run(t.Context()); err != nil {
		return nil, err
	}
	return w.found.failure(t.Context(), nil)
}

func TestOnlyWhatHappensTwiceOnAWellMachineIsTheAppsFault(t *testing.T) {
	const stalls, throws = `{"trouble": "no answer", "stalled": true}`, `{"exceptions": ["TypeError"]}`

	_, err := (&home{loads: []string{stalls, stalls}, pulse: workbench.ErrBusy}).check(t)
	require.ErrorIs(t, err, workbench.ErrBusy)

	for _, load := range []string{stalls, throws} {
		failure, err := (&home{loads: []string{load}}).check(t)
		require.NoError(t, err)
		assert.Nil(t, failure)

		failure, err = (&home{loads: []string{load, load}}).check(t)
		require.NoError(t, err)
		require.True(t, failure.Hard())
		assert.Equal(t, []string{"The page / fails for a visitor who is not signed in."}, failure.Plain)
		assert.Contains(t, failure.Log, "The server's log: a line of the log")
	}
}

func TestOnlyGraveAccessibilityFindingsGetARepair(t *testing.T) {
	for impact, repaired := range map[string]bool{"critical": true, "serious": true, "moderate": false} {
		load := `{"path": "/", "violations": [{"rule": "label", "impact": "` + impact + `"}]}`
		failure, err := (&home{loads: []string{load, load}}).check(t)
		require.NoError(t, err)
		require.Equal(t, repaired, failure != nil)
		if repaired {
			assert.Equal(t, []any{GateAccessibility, true, false}, []any{failure.Gate, failure.Advisory, failure.Soft})
		}
	}
}

func TestNoLinkLeadsOutOfTheApp(t *testing.T) {
	const origin = "http://localhost:20001"
	parts := []string{"/", "//", "\\", "..", "a", "@", ":", "?", "#", "%2f", "http://", "localhost", ":20002", "elsewhere.test", origin}
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		href := ""
		for range 1 + random.IntN(5) {
			href += parts[random.IntN(len(parts))]
		}
		for _, link := range readDocument(origin, "/notes/1", `<a href="`+href+`">`).links {
			found++
			assert.True(t, strings.HasPrefix(link, "/") && !strings.HasPrefix(link, "//") && !strings.Contains(pathOf(link), "\\"), "%q gave %q",
				href, link)
		}
	}
	assert.Positive(t, found)
}

func TestAControlThatADialogOnlyCoveredNeedsNoSteps(t *testing.T) {
	closing, saving := control{Key: "close"}, control{Key: "save"}
	back, undo := control{Key: "back", InDialog: true}, control{Key: "undo"}
	at := place{address: "/tickets/1"}
	assert.Equal(t, []control{closing, saving}, at.leadsTo([]control{closing, saving}))
	at = at.then(closing)
	assert.Equal(t, []control{back}, at.leadsTo([]control{back}))
	at = at.then(back)
	assert.Equal(t, []control{undo}, at.leadsTo([]control{closing, saving, undo}))
}

func TestStaffMayReadEachOthersRecordsUntilTheLastStage(t *testing.T) {
	for role, early := range map[string]bool{"agent": false, "member": true} {
		for unfinished, want := range map[bool]bool{true: early, false: true} {
			author, other := newPerson(role, 1), newPerson(role, 2)
			w := &walk{facts: facts{unfinished: unfinished}, people: []*person{author, other}}
			theirs := read{author, call{Method: "GET", Path: "/tickets/1"}, lead{linked: true}}
			assert.Equal(t, want, (&readReplay{w: w}).mayNotRead(other, theirs), "%s, unfinished: %t", role, unfinished)
		}
	}
}
