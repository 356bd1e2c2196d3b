package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

// Message is what a user says.
type Message struct {
	Text    string   `json:"text,omitempty"`
	Uploads []Upload `json:"uploads,omitempty"`
	Context string   `json:"context,omitempty" doc:"For models only, such as the element that the user clicked. It is never given back."`
}

// Upload is a picture (PNG, JPEG, WebP, GIF, SVG) or a document (PDF, Word, Excel, or by its name's ending CSV, Markdown or text).
type Upload struct {
	Name string `json:"name,omitempty"`
	// In capitals, huma leaves the encoding to the decoder, which is far quicker and takes wrapped lines.
	Data []byte `json:"data" encoding:"BASE64"`
}

// Answer is an option of the open question, or words for it.
type Answer struct {
	QuestionID string `json:"questionId"`
	OptionID   string `json:"optionId,omitempty"`
	Message
}

// Accepted says that an input is stored, and will get one turn.
type Accepted struct {
	SessionID string `json:"sessionId"`
	InputID   string `json:"inputId" doc:"The events of its turn carry this id."`
}

// Cancelled says whether there was a turn to stop.
type Cancelled struct {
	Cancelled bool `json:"cancelled"`
}

var messageRoutes = []Route{
	JSON("POST /sessions", "createSession", "Start a session with its first message", createSession),
	JSON("POST /sessions/{id}/messages", "sendMessage", "Send a message, behind any that are waiting",
		func(call *Call, in Body[Message]) (Accepted, error) {
			return call.submit(in.Body.forAgent())
		}),
	JSON("POST /sessions/{id}/answers", "answerQuestion", "Answer the open question", answerQuestion),
	JSON("POST /sessions/{id}/retry", "retryWork", "Go on with work that failed, was stopped or was blocked, from where it stood",
		commanding(session.CommandRetry)),
	JSON("POST /sessions/{id}/cancel", "cancelTurn", "Stop the running turn", func(call *Call, _ None) (Cancelled, error) {
		cancelled, err := call.Agent.Cancel(call.Context(), call.Session.ID)
		return Cancelled{cancelled}, err
	}),
}

func (m Message) forAgent() agent.Message {
	message := agent.Message{Text: m.Text, Context: m.Context}
	for _, upload := range m.Uploads {
		message.Uploads = append(message.Uploads, spec.Upload{Name: upload.Name, Data: upload.Data})
	}
	return message
}

func (c *Call) submit(message agent.Message) (Accepted, error) {
	inputID, err := c.Agent.Submit(c.Context(), c.Session.ID, message)
	return Accepted{SessionID: c.Session.ID, InputID: inputID}, err
}

func (c *Call) command(command session.Command) (Accepted, error) {
	return c.submit(agent.Message{Command: &command})
}

// commanding is the handler of a command that takes nothing more.
func commanding(name string) func(*Call, None) (Accepted, error) {
	return func(call *Call, _ None) (Accepted, error) { return call.command(session.Command{Name: name}) }
}

func createSession(call *Call, in Body[Message]) (Accepted, error) {
	created, err := call.Agent.Create(call.Context(), web.UserOf(call.Request).ID, false, in.Body.forAgent())
	if err != nil {
		return Accepted{}, err
	}
	return call.firstInput(created.ID)
}

func (c *Call) firstInput(sessionID string) (Accepted, error) {
	state, err := c.Agent.Store.Sessions().State(c.Context(), sessionID)
	if err != nil {
		return Accepted{}, err
	}
	return Accepted{SessionID: sessionID, InputID: state.InputsFrom(0)[0]}, nil
}

func answerQuestion(call *Call, sent Body[Answer]) (Accepted, error) {
	in := sent.Body
	message := in.forAgent()
	message.Check = in.check
	message.Text, message.Responses = "", []session.Response{{RequestID: in.QuestionID, OptionID: in.OptionID, Text: in.Text}}
	return call.submit(message)
}

func (a Answer) check(state *session.State) error {
	open := state.Pending
	switch {
	case a.QuestionID == "":
		return refusal.New(http.StatusBadRequest, "an answer needs the questionId")
	case open == nil || open.ID != a.QuestionID:
		return refusal.New(http.StatusConflict, "that question is not open")
	case turn.Answering(state):
		return refusal.New(http.StatusConflict, "that question has been answered already")
	case a.OptionID == "" && strings.TrimSpace(a.Text) == "" && len(a.Uploads) == 0:
		return refusal.New(http.StatusBadRequest, "an answer needs an optionId or text")
	}
	var ids []string
	for _, option := range open.Options {
		ids = append(ids, option.ID)
	}
	if a.OptionID != "" && !slices.Contains(ids, a.OptionID) {
		return refusal.New(http.StatusBadRequest, "the question has no option %q, only %q", a.OptionID, ids)
	}
	return nil
}
