package view

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

func advance(chat *Chat, events ...session.Event) *Chat {
	if chat == nil {
		chat = &Chat{Project: &Project{State: &session.State{}}}
	}
	for _, event := range events {
		chat.Apply(session.Entry{Seq: chat.Project.State.Next, Event: event})
	}
	return chat
}

func shown(t *testing.T, chat *Chat, from int) string {
	var page strings.Builder
	require.NoError(t, chat.Changes(from).Render(t.Context(), &page))
	return page.String()
}

func TestABlockedDeploymentSaysSoAndWhy(t *testing.T) {
	const why = "The Vercel account is over its quota."
	output, err := json.Marshal(spec.DeployResult{Status: spec.DeployBlocked, Cause: spec.CauseQuota, Message: why})
	require.NoError(t, err)
	page := shown(t, advance(nil, session.InputQueued{}, session.TurnStarted{}, session.StepStarted{Name: "deploy_to_vercel"},
		session.StepFinished{Output: output, Problem: why}, session.TurnEnded{}), 0)
	assert.Contains(t, page, ", blocked</span>")
	assert.Contains(t, page, `<p class="step-note" dir="auto">`+why)
	assert.NotContains(t, page, "skipped")
}

func TestACloneGoesOnAsTheChatWouldAndLeavesItAlone(t *testing.T) {
	events := []session.Event{
		session.InputQueued{}, session.TurnStarted{}, session.StepStarted{Name: "intent"}, session.StepProgressed{Text: "One"},
		session.StepProgressed{Text: "Two"}, session.StepFinished{}, session.VersionSaved{Version: session.Version{Number: 1}},
		session.StepStarted{Name: "autofix"}, session.TextAdded{Delta: "He"}, session.TextAdded{Delta: "llo"}, session.Said{Text: "Hello"},
		session.Asked{Question: session.Question{ID: "q", Prompt: "Go on?"}}, session.TurnEnded{Error: &session.Problem{Message: "no"}},
		session.InputQueued{}, session.TurnStarted{}, session.TurnEnded{},
	}
	for at := range events {
		original := advance(nil, events[:at]...)
		assert.Equal(t, shown(t, advance(nil, events...), at), shown(t, advance(original.Clone(), events[at:]...), at))
		assert.Equal(t, advance(nil, events[:at]...), original)
	}
}

func TestWhatOtherChecksFoundOrMissedIsOnTheCard(t *testing.T) {
	const missed = "Known vulnerabilities were not checked."
	version := session.Version{Number: 1, Commit: "c"}
	version.Source.Brief.Requirements = []spec.Requirement{{ID: "R1", Text: "Notes are kept."}}
	page := shown(t, advance(nil, session.InputQueued{}, session.TurnStarted{}, session.VersionSaved{Version: version},
		session.StepStarted{Name: "check_packages"}, session.GateChecked{Commit: "c", Gate: "advisories", Passed: true, Unchecked: missed},
		session.StepFinished{Output: []byte(`{"status": "not_checked"}`), Problem: missed},
		session.GateChecked{Commit: "c", Gate: "probe", Problems: []string{"Save does nothing."}},
		session.RequirementsChecked{Commit: "c", Results: []spec.RequirementResult{
			{Requirement: version.Source.Brief.Requirements[0], Status: spec.Works},
		}},
		session.GateChecked{Commit: "c", Gate: spec.GateAll, Passed: true, Shortfalls: []string{"Save does nothing."}},
		session.Concluded{Outcome: session.OutcomePartial}, session.Said{Text: "Built."}, session.TurnEnded{}), 0)
	assert.Contains(t, page, `class="step unchecked"`)
	assert.Regexp(t, `(?s)Partly working</h2>.*"Fails".*Save does nothing.*"Not checked".*`+missed+`.*Notes are kept.*Keep repairing`, page)
	assert.NotContains(t, page, "badge good")
}

func TestThePageSaysWhichVersionIsLive(t *testing.T) {
	version := func(number int) []session.Event {
		return []session.Event{
			session.VersionSaved{Version: session.Version{Number: number}}, session.PreviewChanged{Version: number},
			session.Concluded{Outcome: session.OutcomePreviewReady},
		}
	}
	chat := advance(advance(nil, version(1)...), session.Deployed{Deployment: session.Deployment{Target: spec.TargetHosted, Version: 1}})
	assert.NotContains(t, shown(t, chat, 0), "is live")
	assert.Contains(t, shown(t, advance(chat, version(2)...), 0), "Version 1 is live. This is version 2, which is not yet.")
	assert.NotContains(t, shown(t, advance(chat, session.HostingStopped{}), 0), "is live")
}

func TestAnAppliedChangeStaysInThePreviewUntilAnotherIsBuilt(t *testing.T) {
	chat := advance(nil, session.WorkspaceOpened{}, session.ChangeProposed{Commit: "abc", Screenshots: []spec.Screenshot{{}}},
		session.ChangeApplied{Commit: "abc"})
	assert.Contains(t, shown(t, chat, 0), `data-version="abc"`)
	assert.Contains(t, shown(t, advance(chat, session.GateChecked{Commit: "def"}), 0), "Nothing to preview")
}

func TestAFinishedTurnIsOneLineAndWhatIsForAnAdminIsFolded(t *testing.T) {
	page := shown(t, advance(nil, session.InputQueued{}, session.TurnStarted{},
		session.StepStarted{Name: "run_quality_commands"}, session.StepFinished{Problem: "The build failed."},
		session.StepStarted{Name: "deploy_to_vercel", Input: []byte(`{"unconnected": true}`)},
		session.StepFinished{Problem: "Set VERCEL_TOKEN."},
		session.TurnEnded{}, session.InputQueued{}, session.TurnStarted{}, session.StepStarted{Name: "intent"},
		session.TurnEnded{Error: &session.Problem{Message: "the key was refused; check SOME_API_KEY"}}), 0)
	assert.Equal(t, 1, strings.Count(page, `<details class="timeline"`))
	assert.NotRegexp(t, `(?i)vercel|<details[^>]* open`, page)
	assert.Regexp(t, `(?s)<details class="cause">.*SOME_API_KEY</p></details>`, page)
}

func TestOnlyALinkToThisProjectOpensInPlace(t *testing.T) {
	chat := advance(nil, session.Said{Text: "[a](http://s/projects/p1/inbox) [b](http://s/projects/p2/inbox) " +
		"`<a href=\"http://s/projects/p1\">`"})
	chat.Project.ID = "p1"
	assert.Regexp(t, `<a href="/projects/p1/inbox" data-tab>a</a> <a href="http://s/projects/p2/inbox"[^>]*_blank.*<code>&lt;a`,
		shown(t, chat, 0))
}
