package eve

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
)

// rendered pairs an event with the types of its lines. Clients resume by counting lines, so no pair may ever change.
type rendered struct {
	event session.Event
	types string
}

const wholeReply = "step.started message.appended message.completed step.completed"

var (
	raw       = json.RawMessage(`{"message":"<b>"}`)
	cancelled = &session.Problem{Code: session.CodeCancelled, Message: "stopped"}
	spent     = session.ModelReplied{Reply: model.Reply{Usage: model.Usage{InputTokens: 3, OutputTokens: 4}}}
	choice    = session.Question{ID: "q1", Prompt: "Build it?", Options: []session.Option{{ID: "approve", Label: "Approve"}}}
	withLogo  = session.Input{Text: "A shop", Attachments: []session.Attachment{{Name: "logo.png", MediaType: "image/png"}}}

	conversation = []rendered{
		{session.InputQueued{Input: withLogo}, ""},
		{session.TurnStarted{Model: "m"}, "session.started turn.started message.received"},
		{session.StepStarted{Name: "intent", Subagent: true, Input: raw}, "step.started actions.requested step.completed subagent.called"},
		{session.StepFinished{Output: raw}, "subagent.completed action.result"},
		{session.StepStarted{Name: "deploy_to_vercel", Input: raw}, "step.started actions.requested"},
		{spent, ""},
		{session.StepFinished{Output: json.RawMessage(`{"status":"blocked"}`), Problem: "No token."}, "action.result step.completed"},
		{session.TextAdded{Delta: "No"}, "step.started message.appended"},
		{session.TextVoided{}, "message.completed step.completed"},
		{session.TextVoided{}, ""},
		{session.TextAdded{Delta: "He"}, "step.started message.appended"},
		{session.Said{Text: "Hello"}, "message.appended message.completed step.completed"},
		{session.Said{Text: "Whole"}, wholeReply},
		{session.ResultGiven{Result: raw}, "step.started result.completed step.completed"},
		{session.Asked{Text: "A design", Question: choice}, wholeReply + " input.requested"},
		{session.TurnEnded{}, "turn.completed session.waiting"},

		{session.InputQueued{}, ""},
		{session.TurnStarted{}, "turn.started"},
		{session.StepStarted{Name: "run_checks", Input: raw}, "step.started actions.requested"},
		{session.StepStarted{Name: "run_checks", Input: raw}, "action.result step.started actions.requested"},
		{session.Asked{Question: session.Question{ID: "q2"}}, "action.result step.started step.completed input.requested"},
		{session.TurnEnded{Error: cancelled}, "step.started step.failed turn.failed session.waiting"},

		{session.InputQueued{}, ""},
		{session.TurnStarted{}, "turn.started"},
		{session.StepStarted{Name: "qa", Subagent: true, Input: raw}, "step.started actions.requested step.completed subagent.called"},
		{session.InputQueued{}, ""},
		{session.TurnEnded{Error: cancelled, Closes: true}, "action.result step.failed turn.failed session.waiting"},
		{session.TurnStarted{}, "turn.started"},
		{session.TurnEnded{Closes: true}, "turn.completed session.completed"},
	}
)

// play checks each event's lines, and that only the last ends the stream. It gives the lines from skip on.
func play(t *testing.T, by renderer, skip int, script []rendered) (lines []string) {
	t.Helper()
	var text strings.Builder
	out := newOutput(&text)
	out.skip, out.at = skip, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for seq, one := range script {
		text.Reset()
		assert.Equal(t, seq == len(script)-1, by.render(session.Entry{Seq: seq, Event: one.event}, out), "whether entry %d ends it", seq)
		require.NoError(t, out.err)
		var types []string
		for line := range strings.Lines(text.String()) {
			lines, types = append(lines, strings.TrimSpace(line)), append(types, gjson.Get(line, "type").Str)
		}
		if skip == 0 {
			assert.Equal(t, one.types, strings.Join(types, " "), "entry %d, %s", seq, session.Type(one.event))
		}
	}
	return lines
}

func TestASessionsLinesNeverChange(t *testing.T) {
	lines := play(t, &sessionRenderer{sessionID: "s"}, 0, conversation)
	assert.Equal(t, `{"type":"message.received","data":{"message":"A shop\n[file: logo.png (image/png)]","sequence":0,"turnId":"turn_0"},`+
		`"meta":{"at":"2026-01-02T03:04:05.000Z"},"at":"2026-01-02T03:04:05.000Z","facts":[{"type":"delivery.consumed","data":{"deliveryId":"",`+
		`"parts":[{"kind":"text","text":"A shop"},{"filename":"logo.png","kind":"file","mediaType":"image/png"}],"turnId":"turn_0"},`+
		`"scope":{"turnId":"turn_0"}}]}`, lines[2])
	assert.Contains(t, lines[4], `"input":{"message":"<b>"}`)
	all := gjson.Parse("[" + strings.Join(lines, ",") + "]")
	for path, want := range map[string]string{
		`#(type=="subagent.called")#.data.childSessionId`: `["s-2","s-24"]`,
		`#(type=="action.result")#.data.status`:           `["completed","completed","failed","failed","failed"]`,
		`#(type=="action.result")#.data.error.code`:       `["INTERRUPTED","PAUSED","CANCELLED"]`,
		`#(data.result.toolName=="deploy_to_vercel").data.result`: `{"callId":"call_4","kind":"tool-result","output":{"status":"blocked"},` +
			`"toolName":"deploy_to_vercel"}`,
		`#(type=="step.completed")#.data.usage`:                   `[{"cacheReadTokens":0,"inputTokens":3,"outputTokens":4}]`,
		`#(type=="message.appended")#.data.messageDelta`:          `["No","He","llo","Whole","A design"]`,
		`#(type=="message.completed")#.data.message`:              `[null,"Hello","Whole","A design"]`,
		`#(type=="input.requested")#.data.requests.0.display`:     `["select","text"]`,
		`#(type=="input.requested").data.requests.0.options.0.id`: `"approve"`,
		`#(type=="turn.started")#.data.turnId`:                    `["turn_0","turn_1","turn_2","turn_3"]`,
	} {
		assert.Equal(t, want, all.Get(path).Raw, path)
	}
	for skip := range lines {
		assert.Equal(t, lines[skip:], play(t, &sessionRenderer{sessionID: "s"}, skip, conversation))
	}
}

func TestTheOtherEventsHaveNoLines(t *testing.T) {
	script := []rendered{conversation[0], conversation[1]}
	for _, event := range []session.Event{
		session.CancelRequested{}, session.StepProgressed{}, session.SubagentActed{}, session.Answered{}, session.Refused{},
		session.LanguageSeen{}, session.DesignProposed{}, session.VersionSaved{}, session.VersionLabelled{}, session.GateChecked{},
		session.PreviewChanged{}, session.FlowsChecked{}, session.Reviewed{}, session.FindingAccepted{}, session.Deployed{},
		session.PreviewModelUsed{}, session.ModelFailed{},
		session.HostingStopped{}, session.InsForgeGranted{}, session.Concluded{}, session.Renamed{}, session.WorkspaceOpened{},
		session.TeamChosen{}, session.BaseChosen{}, session.PlanProposed{}, session.ChangeProposed{}, session.WorkDropped{},
		session.ChangeApplied{}, session.Remembered{}, session.Opened{},
		session.DesignCorrected{},
	} {
		script = append(script, rendered{event, ""})
	}
	assert.Len(t, play(t, &sessionRenderer{}, 0, append(script, conversation[len(conversation)-1])), 5)
}

func TestAChildEndsWithItsStepHoweverThatEnds(t *testing.T) {
	const aborted = "step.started step.failed turn.failed session.failed"
	for code, end := range map[string]rendered{
		"":            {session.StepFinished{Output: raw}, wholeReply + " turn.completed session.completed"},
		"INTERRUPTED": {session.StepStarted{}, aborted},
		"CANCELLED":   {session.TurnEnded{Error: cancelled}, aborted},
	} {
		lines := play(t, &childRenderer{id: "s-2"}, 0, []rendered{
			{session.StepStarted{Subagent: true, Input: raw}, "session.started turn.started message.received"},
			{spent, ""},
			{session.StepProgressed{Text: "Reading"}, ""},
			{session.SubagentActed{Tool: "read_file", Failed: true}, "step.started actions.requested action.result step.completed"},
			end,
		})
		assert.Equal(t, "<b>", gjson.Get(lines[2], "data.message").Str)
		assert.Equal(t, `["failed",true]`, gjson.Get(lines[5], "data.[status,result.isError]").Raw)
		assert.Equal(t, code, gjson.Get(lines[len(lines)-1], "data.code").Str)
	}
}
