package api

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/steps"
)

// Heartbeat is the longest that a feed stays silent. After that it sends an empty line.
const Heartbeat = 15 * time.Second

// The types of Event.
const (
	EventInputQueued    = "input.queued"
	EventTurnStarted    = "turn.started"
	EventTurnEnded      = "turn.ended"
	EventStepStarted    = "step.started"
	EventStepProgressed = "step.progressed"
	EventStepFinished   = "step.finished"
	EventTextAdded      = "text.added"
	EventTextVoided     = "text.voided"
	EventSaid           = "said"
	EventAsked          = "asked"
	EventRefused        = "refused"
	EventVersionSaved   = "version.saved"
	EventPreviewChanged = "preview.changed"
	EventDeployed       = "deployed"
	EventConcluded      = "concluded"
)

// Event is one line of a session's feed. Which fields it has depends on its type.
type Event struct {
	Seq     int       `json:"seq" doc:"Rises, with gaps. To resume, ask from the last one seen plus 1."`
	At      time.Time `json:"at"`
	Type    string    `json:"type" doc:"New types may be added; skip those that you do not know."`
	InputID string    `json:"inputId,omitempty" doc:"The input whose turn this belongs to."`

	Input    *Input           `json:"input,omitempty"`
	Step     string           `json:"step,omitempty"`
	Text     string           `json:"text,omitempty"`
	Problem  string           `json:"problem,omitempty" doc:"Why a step did not succeed."`
	Skipped  bool             `json:"skipped,omitempty" doc:"The step is about a service that is not connected, and need not be shown."`
	Question *Question        `json:"question,omitempty"`
	Version  int              `json:"version,omitempty"`
	URL      string           `json:"url,omitempty"`
	Outcome  session.Outcome  `json:"outcome,omitempty"`
	Error    *session.Problem `json:"error,omitempty"`
}

// FeedStart is where a feed begins.
type FeedStart struct {
	From int `query:"from" minimum:"0" doc:"The first seq to send."`
}

var eventRoutes = []Route{
	writing[Event](Raw("GET /sessions/{id}/events", "followEvents", "Follow a session live, one event a line", "application/x-ndjson",
		followEvents)),
}

func followEvents(call *Call, start FeedStart) error {
	state, err := call.state()
	if err != nil {
		return err
	} else if start.From > state.Next {
		return refusal.New(http.StatusBadRequest, "from is %d, but the feed has only reached %d", start.From, state.Next)
	}
	// An event names its turn's input and its step, so reading begins with the turn.
	begin := state.TurnBefore(start.From)
	feed := &feed{call: call, from: start.From, known: state.Next, waiting: state.InputsFrom(begin)}
	call.Writer.Header().Set("Content-Type", "application/x-ndjson")
	call.Writer.Header().Set("X-Accel-Buffering", "no")
	// Whatever ends the feed, its reader learns the cause by asking again.
	if feed.write(nil) == nil {
		_ = call.Agent.Store.Sessions().Follow(call.Context(), call.Session.ID, begin, Heartbeat, feed.write)
	}
	return nil
}

// feed turns the log into events. It copies named fields only, so what is added to the log stays private until it is added here.
type feed struct {
	call *Call
	from int
	// waiting are the inputs whose turns are to come. Those queued before known are in it from the start.
	waiting []string
	known   int
	inputID string
	step    string
	skipped bool
}

func (f *feed) write(entries []session.Entry) error {
	out := f.call.Writer
	for _, entry := range entries {
		if event := f.next(entry); event.Type != "" && entry.Seq >= f.from {
			if err := json.NewEncoder(out).Encode(event); err != nil {
				return err
			}
		}
	}
	if len(entries) == 0 {
		if _, err := out.Write([]byte("\n")); err != nil {
			return err
		}
	}
	return http.NewResponseController(out).Flush()
}

// next gives an event with no type for an entry that is not public.
func (f *feed) next(entry session.Entry) Event {
	switch logged := entry.Event.(type) {
	case session.InputQueued:
		if entry.Seq >= f.known {
			f.waiting = append(f.waiting, logged.ID)
		}
		return Event{Seq: entry.Seq, At: entry.At, Type: EventInputQueued, InputID: logged.ID, Input: new(inputOf(logged.Input))}
	case session.TurnStarted:
		f.inputID, f.waiting = f.waiting[0], f.waiting[1:]
	case session.StepStarted:
		f.step, f.skipped = logged.Name, steps.Skipped(logged)
	}
	event := f.describe(entry.Event)
	event.Seq, event.At, event.InputID = entry.Seq, entry.At, f.inputID
	return event
}

func (f *feed) describe(logged session.Event) Event {
	switch logged := logged.(type) {
	case session.TurnStarted:
		return Event{Type: EventTurnStarted}
	case session.TurnEnded:
		return Event{Type: EventTurnEnded, Error: logged.Error}
	case session.StepStarted:
		return Event{Type: EventStepStarted, Step: f.step, Skipped: f.skipped}
	case session.StepProgressed:
		return Event{Type: EventStepProgressed, Step: f.step, Text: logged.Text}
	case session.SubagentActed:
		return Event{Type: EventStepProgressed, Step: f.step, Text: describeAction(logged)}
	case session.StepFinished:
		return Event{Type: EventStepFinished, Step: f.step, Problem: logged.Problem, Skipped: f.skipped}
	case session.TextAdded:
		return Event{Type: EventTextAdded, Text: logged.Delta}
	case session.TextVoided:
		return Event{Type: EventTextVoided}
	case session.Said:
		return Event{Type: EventSaid, Text: logged.Text}
	case session.Asked:
		return Event{Type: EventAsked, Question: questionOf(logged)}
	case session.Refused:
		return Event{Type: EventRefused}
	case session.VersionSaved:
		return Event{Type: EventVersionSaved, Version: logged.Number, Text: logged.Summary}
	case session.PreviewChanged:
		return Event{Type: EventPreviewChanged, Version: logged.Version, URL: f.call.Agent.Links.Preview(f.call.Session)}
	case session.Deployed:
		today := []session.Deployment{logged.Deployment}
		_ = f.call.readdress(today) // during an outage, the address of the time is better than no event
		return Event{Type: EventDeployed, Version: logged.Version, URL: today[0].URL, Text: logged.Target}
	case session.Concluded:
		return Event{Type: EventConcluded, Outcome: logged.Outcome}
	}
	return Event{}
}

func describeAction(action session.SubagentActed) string {
	text := session.Title(action.Tool + " " + action.Subject)
	if action.Failed {
		return text + " (failed)"
	}
	return text
}
