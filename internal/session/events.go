// Package session defines the events of a session's log, and the state that is a fold over them.
//
// Events are stored as JSON under their Type, and must stay readable: add fields, and never rename or reuse one.
package session

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

// Event is one thing that happened. It is one of the types in eventTypes.
type Event any

// Entry is an event in its place in the log.
type Entry struct {
	Seq int // from 0, without gaps
	At  time.Time
	// Key is the place in a turn's program that wrote the event. A resumed turn finds its finished work by it.
	Key   string
	Event Event
}

// InputQueued is an acknowledged message, answer or command. Each gets one turn, in order.
type InputQueued struct{ Input }

// CancelRequested asks the turn of an input to stop.
type CancelRequested struct {
	InputID string `json:"inputId"`
}

// TurnStarted opens the turn of the oldest queued input.
type TurnStarted struct {
	// Resumes says that the turn carries on earlier work: that of Retries, or else the one that paused for a question.
	Resumes bool   `json:"resumes,omitempty"`
	Retries *Retry `json:"retries,omitempty"`
	Model   string `json:"model"`
}

// TurnEnded closes a turn, and any step or text that is still open.
type TurnEnded struct {
	Error *Problem `json:"error,omitempty"`
	// Closes says that the session takes no further input, unless some is waiting already.
	Closes bool `json:"closes,omitempty"`
	// RedoFrom says that the work came to a dead end, and where in the log that began.
	RedoFrom int `json:"redoFrom,omitempty"`
}

// Problem is why a turn failed.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// StepStarted opens a call of a tool or a subagent. Steps never overlap.
type StepStarted struct {
	Name     string          `json:"name"`
	Subagent bool            `json:"subagent,omitempty"`
	Input    json.RawMessage `json:"input"`
}

// StepProgressed is a line of news from the open step.
type StepProgressed struct {
	Text string `json:"text"`
}

// SubagentActed is a tool call that the open step's subagent made.
type SubagentActed struct {
	Tool    string `json:"tool"`
	Subject string `json:"subject,omitempty"` // the file, query or package
	Output  string `json:"output"`
	Failed  bool   `json:"failed,omitempty"`
}

// ModelReplied is a finished model call, kept so that it is never paid for twice.
type ModelReplied struct {
	Role  model.Role  `json:"role"`
	Reply model.Reply `json:"reply"`
	// Facts is what the step learned of its models since the last call, and sized this one by.
	Facts map[model.Role]model.Facts `json:"facts,omitempty"`
	// TooLong stands in place of a reply: it says how the request did not fit in the model's window.
	TooLong string `json:"tooLong,omitempty"`
}

// StepFinished closes the open step.
type StepFinished struct {
	// Output is the public result.
	Output json.RawMessage `json:"output"`
	// Kept is what the turn needs besides, to go on from here after a restart.
	Kept json.RawMessage `json:"kept,omitempty"`
	// Problem says in plain words why the step did not succeed.
	Problem string `json:"problem,omitempty"`
}

// TextAdded is the next piece of a reply that is being written.
type TextAdded struct {
	Delta string `json:"delta"`
}

// TextVoided takes back the pieces so far, because the model call starts again.
type TextVoided struct{}

// Said is a whole reply, in Markdown. It replaces any pieces before it.
type Said struct {
	Text string `json:"text"`
}

// Asked is a question, with the Markdown text that leads to it. The turn ends next.
type Asked struct {
	Text     string   `json:"text,omitempty"`
	Question Question `json:"question"`
}

// Answered settles the pending question, unless the turn then fails.
type Answered struct {
	OptionID string `json:"optionId,omitempty"`
	// QuestionID and Text are set for a question that paused a turn, which reads its answer here.
	QuestionID string `json:"questionId,omitempty"`
	Text       string `json:"text,omitempty"`
}

// ResultGiven is the value that a client's output schema asked for.
type ResultGiven struct {
	Result json.RawMessage `json:"result"`
}

// Refused strikes the turn's message from the history, so that no later builder reads it.
type Refused struct{}

// LanguageSeen is the language that the user writes in.
type LanguageSeen struct {
	Language string `json:"language"`
}

// DesignProposed is a brief with its design, not yet approved.
type DesignProposed struct {
	Brief spec.Brief `json:"brief"`
	// Redesign says that the brief changes the app as it stands, and does not start a new one.
	Redesign bool `json:"redesign,omitempty"`
}

// VersionSaved is a new commit of the app. It settles the proposal that it was built from.
type VersionSaved struct{ Version }

// VersionLabelled names a version.
type VersionLabelled struct {
	Number int    `json:"number"`
	Label  string `json:"label"`
}

// GateChecked is one gate's verdict on one commit. A repository's checks are together its build gate.
type GateChecked struct {
	Commit string    `json:"commit"`
	Gate   spec.Gate `json:"gate"`
	Passed bool      `json:"passed"` // with no hard failure
	// Partial says that the verdict of all the gates together is still to come, as one on spec.GateAll.
	Partial bool `json:"partial,omitempty"`
	// Shortfalls, on spec.GateAll, are what keeps a releasable version from being ready, a plain sentence each.
	Shortfalls []string `json:"shortfalls,omitempty"`
	// Problems are this gate's share of those. Unchecked says what it could not look at, which is neither a pass nor a failure.
	Problems  []string `json:"problems,omitempty"`
	Unchecked string   `json:"unchecked,omitempty"`
}

// Decides reports whether a pass makes the commit releasable. In logs from before spec.GateAll, the security review came last.
func (g GateChecked) Decides() bool {
	return !g.Partial && (g.Gate == spec.GateAll || g.Gate == spec.GateSecurity)
}

// PreviewChanged says which version the preview serves from now on.
type PreviewChanged struct {
	Version     int                `json:"version"`
	Screenshots []spec.Screenshot  `json:"screenshots"`
	Findings    []spec.PageFinding `json:"findings,omitempty"`
	// Notes say what the browser could not load.
	Notes []string `json:"notes,omitempty"`
}

// ChecksWritten gives a version new checks.
type ChecksWritten struct {
	Version int    `json:"version"`
	Commit  string `json:"commit"`
}

// RequirementsChecked is what a browser saw of each of a commit's requirements.
type RequirementsChecked struct {
	Commit  string                   `json:"commit"`
	Results []spec.RequirementResult `json:"results"`
}

// FlowsChecked is in logs from before there were requirements.
type FlowsChecked struct {
	Flows   []spec.Flow       `json:"flows"`
	Results []spec.FlowResult `json:"results"`
}

// Reviewed holds the findings on the latest version.
type Reviewed struct {
	Review spec.SecurityReview `json:"review"`
}

// FindingAccepted is the owner's decision to release despite a finding.
type FindingAccepted struct {
	Fingerprint string `json:"fingerprint"`
	Reason      string `json:"reason"`
	By          string `json:"by,omitempty"`
}

// Deployed is a deployment, promotion or rollback that took effect.
type Deployed struct{ Deployment }

// HostingStopped takes the hosted app offline. Its data and its name are kept.
type HostingStopped struct{}

// ModelFailed is what a model call consumed before it failed or was stopped.
type ModelFailed struct {
	Role  model.Role  `json:"role"`
	Model string      `json:"model"`
	Usage model.Usage `json:"usage"`
}

// PreviewModelUsed is a call that the app in the preview made to Eveable's model. It belongs to no turn, and keeps no words.
type PreviewModelUsed struct {
	Model string      `json:"model"`
	Usage model.Usage `json:"usage"`
}

// InsForgeGranted is an admin's decision on whether the app gets the operator's InsForge key.
type InsForgeGranted struct {
	Granted bool   `json:"granted"`
	By      string `json:"by,omitempty"`
}

// Concluded is how far the latest version got.
type Concluded struct {
	Outcome Outcome `json:"outcome"`
}

// Renamed is the owner's title for the session.
type Renamed struct {
	Title string `json:"title"`
}

var eventTypes = map[string]Event{
	"input.queued": InputQueued{}, "cancel.requested": CancelRequested{},
	"opened": Opened{}, "controlled": Controlled{},
	"turn.started": TurnStarted{}, "turn.ended": TurnEnded{},
	"step.started": StepStarted{}, "step.progressed": StepProgressed{}, "step.finished": StepFinished{},
	"subagent.acted": SubagentActed{}, "model.replied": ModelReplied{},
	"model.failed": ModelFailed{}, "preview.model_used": PreviewModelUsed{},
	"text.added": TextAdded{}, "text.voided": TextVoided{}, "said": Said{},
	"asked": Asked{}, "answered": Answered{}, "result.given": ResultGiven{},
	"refused": Refused{}, "language.seen": LanguageSeen{}, "design.proposed": DesignProposed{},
	"version.saved": VersionSaved{}, "version.labelled": VersionLabelled{},
	"gate.checked": GateChecked{}, "preview.changed": PreviewChanged{}, "flows.checked": FlowsChecked{},
	"checks.written": ChecksWritten{}, "requirements.checked": RequirementsChecked{},
	"reviewed": Reviewed{}, "finding.accepted": FindingAccepted{},
	"deployed": Deployed{}, "hosting.stopped": HostingStopped{}, "insforge.granted": InsForgeGranted{},
	"concluded": Concluded{}, "renamed": Renamed{},
	"workspace.opened": WorkspaceOpened{}, "team.chosen": TeamChosen{}, "base.chosen": BaseChosen{},
	"plan.proposed": PlanProposed{}, "change.proposed": ChangeProposed{}, "work.dropped": WorkDropped{},
	"change.applied": ChangeApplied{}, "remembered": Remembered{},
	"design.corrected": DesignCorrected{},
}

var typeNames = func() map[reflect.Type]string {
	names := map[reflect.Type]string{}
	for name, event := range eventTypes {
		names[reflect.TypeOf(event)] = name
	}
	return names
}()

// Type is the name that an event is stored under.
func Type(event Event) string { return typeNames[reflect.TypeOf(event)] }

// Decode reads a stored event.
func Decode(name string, data []byte) (Event, error) {
	zero, ok := eventTypes[name]
	if !ok {
		return nil, fmt.Errorf("the event %q was written by a newer Eveable", name)
	}
	event := reflect.New(reflect.TypeOf(zero))
	if err := json.Unmarshal(data, event.Interface()); err != nil {
		return nil, fmt.Errorf("reading the event %q: %w", name, err)
	}
	return event.Elem().Interface(), nil
}

// Why a turn failed, as a Problem's Code.
const (
	CodeCancelled = "CANCELLED"
	CodeModel     = "MODEL_CALL_FAILED"
	CodeStep      = "STEP_FAILED"
)
