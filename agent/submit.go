package agent

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/eveable/eveable/agent/repo"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
)

// The limits of one message.
const (
	MaxUploadBytes  = 25 << 20
	MaxUploads      = 10
	MaxQueuedInputs = 20
)

// Message is what a channel hands in. Each accepted one gets exactly one turn.
type Message struct {
	Text         string
	Uploads      []spec.Upload
	Responses    []session.Response
	Command      *session.Command
	Context      string
	OutputSchema map[string]any
	// Check may refuse the message. It sees the session exactly as the message would find it.
	Check func(*session.State) error
	// Key, if set, makes a repeat give the first one's id, and no second turn.
	Key string
}

// Create starts a session with its first message. When it returns, the message is on disk.
func (a *Agent) Create(ctx context.Context, owner string, task bool, message Message) (store.Session, error) {
	return a.create(ctx, a.newSession(owner, task), message)
}

func (a *Agent) newSession(owner string, task bool) store.Session {
	created := store.NewSession(owner, task)
	created.ID, created.Token = a.SessionPrefix+created.ID, a.TokenPrefix+created.Token
	return created
}

// CreateInWorkspace starts a session about a repository. An empty workspaceID means the owner's default.
func (a *Agent) CreateInWorkspace(ctx context.Context, owner, workspaceID string, team spec.Team, message Message) (store.Session, error) {
	created := a.newSession(owner, false)
	if strings.TrimSpace(message.Text) == "" || message.Command != nil {
		return created, errNoMessage
	} else if err := repo.CheckTeam(team); err != nil {
		return created, err
	}
	found, err := a.Workspaces().Find(ctx, owner, workspaceID)
	if err != nil {
		return created, err
	}
	created.Workspace = found.ID
	return a.create(ctx, created, message, session.WorkspaceOpened{WorkspaceID: found.ID, Name: found.Name}, session.TeamChosen{Team: team})
}

var errNoMessage = refusal.New(http.StatusBadRequest, "a new session needs a message")

func (a *Agent) create(ctx context.Context, created store.Session, message Message, first ...session.Event) (store.Session, error) {
	if strings.TrimSpace(message.Text) == "" && len(message.Uploads) == 0 {
		return created, errNoMessage
	}
	if err := a.checkAllowance(ctx, created.Owner, nil, message); err != nil {
		return created, err
	}
	write, _, err := a.accept(ctx, created.ID, message)
	if err != nil {
		return created, err
	}
	write.Events = append(first, write.Events...)
	return created, a.Store.Sessions().Create(ctx, created, write)
}

// Submit queues a message behind any that are waiting, and returns its input's id.
func (a *Agent) Submit(ctx context.Context, sessionID string, message Message) (string, error) {
	if strings.TrimSpace(message.Text) == "" && len(message.Uploads)+len(message.Responses) == 0 && message.Command == nil {
		return "", refusal.New(http.StatusBadRequest, "there is neither a message nor an answer")
	}
	found, err := a.Store.Sessions().Find(ctx, sessionID)
	if err != nil {
		return "", err
	}
	write, inputID, err := a.accept(ctx, sessionID, message)
	if err != nil {
		return "", err
	}
	for {
		write.At, err = a.admit(ctx, found, message)
		if err == nil {
			_, err = a.Store.Sessions().Append(ctx, sessionID, write)
		}
		if errors.Is(err, store.ErrRepeated) {
			return inputID, nil
		} else if !errors.Is(err, store.ErrMoved) {
			return inputID, err
		}
	}
}

// admit refuses a message that does not fit the session as it stands. If that may change with the next entry, at is its place.
func (a *Agent) admit(ctx context.Context, to store.Session, message Message) (at int, err error) {
	if message.Command == nil && message.Check == nil && to.Owner == "" {
		return 0, nil
	}
	state, err := a.Store.Sessions().State(ctx, to.ID)
	if err == nil && message.Check != nil {
		at, err = state.Next, message.Check(state)
	}
	switch {
	case err != nil:
		return 0, err
	case message.Command == nil:
		return at, a.checkAllowance(ctx, to.Owner, state, message)
	case message.Command.Name == session.CommandRetry:
		return state.Next, checkRetry(state)
	}
	return at, a.checkCommand(state, *message.Command)
}

// accept checks a message, and makes the write that stores it and enqueues its turn.
func (a *Agent) accept(ctx context.Context, sessionID string, message Message) (write store.Write, inputID string, err error) {
	input := session.Input{
		ID: uuid.NewString(), Text: message.Text, Responses: slices.Clone(message.Responses),
		Command: message.Command, Context: message.Context, OutputSchema: message.OutputSchema,
	}
	if message.Key != "" {
		input.ID = uuid.NewSHA1(uuid.Nil, []byte(sessionID+" "+message.Key)).String()
		write.Key, write.Once = input.ID, true
	}
	if size := len(input.Words()) + len(input.Context); size > session.MaxTextBytes {
		return write, "", refusal.New(http.StatusRequestEntityTooLarge, "the message has %d bytes, and the limit is %d", size,
			session.MaxTextBytes)
	}
	// A key that is pasted into the chat would otherwise reach the log, a model and the app's source.
	hide, err := a.services.Env.Of(sessionID).Redactor(ctx)
	if err != nil {
		return write, "", err
	}
	redact := func(text string) string {
		kept := hide(text)
		input.Withheld = input.Withheld || kept != text
		return kept
	}
	input.Text, input.Context = redact(input.Text), redact(input.Context)
	for i := range input.Responses {
		input.Responses[i].Text = redact(input.Responses[i].Text)
	}
	if input.Command != nil && input.Command.Plan != nil {
		command := *input.Command
		command.Plan, input.Command = nil, &command
		if err := json.Unmarshal([]byte(redact(model.JSON(message.Command.Plan))), &command.Plan); err != nil {
			return write, "", refusal.New(http.StatusBadRequest, "the plan holds something that looks like a secret; take it out")
		}
	}
	if input.OutputSchema != nil {
		if !a.Config().Model.Configured() {
			return write, "", refusal.New(http.StatusBadRequest, "outputSchema needs a model, and none is set")
		} else if err := model.CheckSchema(input.OutputSchema); err != nil {
			return write, "", refusal.New(http.StatusBadRequest, "outputSchema is not a usable JSON Schema: %v", err)
		}
	}
	write.Blobs, err = attach(ctx, &input, message.Uploads, hide)
	if err != nil {
		return write, "", err
	}
	write.Events = []session.Event{session.InputQueued{Input: input}}
	write.Also = func(tx *sql.Tx, before session.Summary) error {
		if err := takesInput(before); err != nil {
			return err
		} else if before.Unstarted >= MaxQueuedInputs {
			return refusal.New(http.StatusTooManyRequests, "%d messages are already waiting in this session", MaxQueuedInputs)
		} else if !before.Busy() {
			if err := a.checkBusy(ctx, tx, sessionID); err != nil {
				return err
			}
		}
		return a.Node.Queue.Enqueue(tx, sessionID)
	}
	return write, input.ID, nil
}

// Cancel stops the running turn, or the next one if it has yet to start. It reports whether there was one.
func (a *Agent) Cancel(ctx context.Context, sessionID string) (bool, error) {
	state, err := a.Store.Sessions().State(ctx, sessionID)
	if err != nil {
		return false, err
	}
	input, ok := state.Current()
	if !ok {
		return false, nil
	}
	return true, a.Store.Sessions().Record(ctx, sessionID, session.CancelRequested{InputID: input.ID})
}
