package mcp

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/client"
	"github.com/eveable/eveable/internal/session"
)

// defaultWaitSeconds stays under the minute after which many clients give a call up.
const defaultWaitSeconds = 45

type tools struct{ service *client.Client }

type target struct {
	SessionID string `json:"sessionId"`
}

type waiting struct {
	WaitSeconds *int `json:"waitSeconds,omitempty" jsonschema:"minimum=0,maximum=600" jsonschema_description:"How long to wait for the work to end or ask a question; 45 by default. The work goes on after that."`
}

type images struct {
	Images []string `json:"images,omitempty" jsonschema_description:"Absolute paths of pictures (PNG, JPEG, WebP, GIF, SVG) or documents (PDF, Word, Excel, CSV, Markdown, text), such as a logo or a menu."`
}

type startInput struct {
	Prompt string `json:"prompt" jsonschema:"minLength=1" jsonschema_description:"What to build, for whom, and any facts, text or colours that it must have."`
	images
	waiting
}

type sessionInput struct {
	target
	waiting
}

type answerInput struct {
	target
	QuestionID string `json:"questionId" jsonschema_description:"question.id, from the session."`
	OptionID   string `json:"optionId,omitempty" jsonschema_description:"The id of one of question.options."`
	Text       string `json:"text,omitempty" jsonschema_description:"In place of an option: what to change in the design."`
	waiting
}

type editInput struct {
	target
	Message string `json:"message" jsonschema:"minLength=1" jsonschema_description:"A change to make, or a question about the app."`
	images
	waiting
}

type repairInput struct {
	target
	Error string `json:"error,omitempty" jsonschema_description:"An error that the preview showed or threw. Leave it out to go on with what the checks found."`
	Page  string `json:"page,omitempty" jsonschema_description:"The path at which that error happened."`
	waiting
}

type exportInput struct {
	target
	Path    string `json:"path" jsonschema:"minLength=1" jsonschema_description:"The absolute path of a new or empty folder, or of a new file that ends in .zip."`
	Version int    `json:"version,omitempty" jsonschema:"minimum=0" jsonschema_description:"By default the version in the preview."`
}

type exported struct {
	Path string `json:"path"`
}

type searchInput struct {
	Words string `json:"words,omitempty" jsonschema_description:"Words that the title must hold."`
}

func (t tools) list() []server.ServerTool {
	return []server.ServerTool{
		tool("start_build", "Start a new website or web app from a description. Gives the session, with a design to approve; nothing is "+
			"built before that.", adds, t.start),
		tool("get_session", "Read a session's status, question, reply, outcome and previewUrl, after waiting for its work to end.", reads,
			func(ctx context.Context, in sessionInput) (api.Session, error) {
				return t.await(ctx, in.SessionID, in.waiting)
			}),
		tool("answer_question", "Answer the session's open question with an option or with text. Approving a design starts the build.",
			mayPublish, t.answer),
		tool("edit_app", "Change the app, or ask about it, in plain words. A change makes a new version that goes through every check.", adds,
			t.edit),
		tool("repair_app", "Go on repairing an app whose outcome is partial or failed, or repair an error that its preview gave.", adds,
			t.repair),
		tool("cancel_turn", "Stop the work that is running in a session. The session can go on afterwards.", adds,
			func(ctx context.Context, in target) (api.Cancelled, error) {
				return t.service.Cancel(ctx, in.SessionID)
			}),
		tool("try_again", "Go on with work that failed, was stopped or was blocked, when canRetry is true. Finished steps are kept.",
			mayPublish, func(ctx context.Context, in sessionInput) (api.Session, error) {
				if _, err := t.service.Retry(ctx, in.SessionID); err != nil {
					return api.Session{}, err
				}
				return t.await(ctx, in.SessionID, in.waiting)
			}),
		tool("export_app", "Write the app's source to a folder or a zip on this machine. Nothing is overwritten.", adds, t.export),
		tool("list_sessions", "List sessions, the latest changed first.", reads,
			func(ctx context.Context, in searchInput) (api.SessionList, error) {
				return t.service.Sessions(ctx, in.Words)
			}),
	}
}

func (t tools) start(ctx context.Context, in startInput) (api.Session, error) {
	uploads, err := client.ReadImages(in.Images...)
	if err != nil {
		return api.Session{}, err
	}
	created, err := t.service.Create(ctx, api.Message{Text: in.Prompt, Uploads: uploads})
	if err != nil {
		return api.Session{}, err
	}
	return t.await(ctx, created.SessionID, in.waiting)
}

func (t tools) answer(ctx context.Context, in answerInput) (api.Session, error) {
	answer := api.Answer{QuestionID: in.QuestionID, OptionID: in.OptionID, Message: api.Message{Text: in.Text}}
	if _, err := t.service.Answer(ctx, in.SessionID, answer); err != nil {
		return api.Session{}, err
	}
	return t.await(ctx, in.SessionID, in.waiting)
}

func (t tools) edit(ctx context.Context, in editInput) (api.Session, error) {
	now, err := t.service.Session(ctx, in.SessionID)
	if err != nil {
		return api.Session{}, err
	}
	// A message that names an option chooses it, and this tool is not marked as one that can publish.
	if now.Question != nil {
		if _, chooses := (session.Question{Options: now.Question.Options}).Match(in.Message); chooses {
			return api.Session{}, errors.New("that message would answer the open question; use answer_question")
		}
	}
	uploads, err := client.ReadImages(in.Images...)
	if err == nil {
		_, err = t.service.Send(ctx, in.SessionID, api.Message{Text: in.Message, Uploads: uploads})
	}
	if err != nil {
		return api.Session{}, err
	}
	return t.await(ctx, in.SessionID, in.waiting)
}

func (t tools) repair(ctx context.Context, in repairInput) (api.Session, error) {
	if _, err := t.service.Repair(ctx, in.SessionID, api.Repair{Error: in.Error, Page: in.Page}); err != nil {
		return api.Session{}, err
	}
	return t.await(ctx, in.SessionID, in.waiting)
}

func (t tools) export(ctx context.Context, in exportInput) (exported, error) {
	// The caller cannot know which folder its host started us in.
	if !filepath.IsAbs(in.Path) {
		return exported{}, errors.New("path must be absolute")
	}
	archive, err := t.service.Export(ctx, in.SessionID, in.Version)
	if err == nil {
		err = archive.Save(in.Path)
	}
	return exported{in.Path}, err
}

// await gives the session once it is at rest, or as it stands when the time is up.
func (t tools) await(ctx context.Context, id string, wait waiting) (api.Session, error) {
	now, err := t.service.Session(ctx, id)
	if err != nil || now.Status != api.StatusWorking {
		return now, err
	}
	limited, cancel := context.WithTimeout(ctx, time.Duration(*cmp.Or(wait.WaitSeconds, new(defaultWaitSeconds)))*time.Second)
	defer cancel()
	now, err = t.service.Await(limited, id, now.Next, func(event api.Event) {
		if event.Type == api.EventStepStarted || event.Type == api.EventStepProgressed {
			notify(ctx, event.Seq, strings.TrimSpace(event.Step+" "+event.Text))
		}
	})
	if err != nil && limited.Err() != nil {
		return t.service.Session(ctx, id)
	}
	return now, err
}
