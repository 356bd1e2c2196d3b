package api

import (
	"cmp"
	"time"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
)

// What a session is doing.
const (
	StatusWorking = "working" // a turn is running or queued
	StatusWaiting = "waiting" // a question is open
	StatusIdle    = "idle"
	StatusClosed  = "closed" // it takes no further input
)

// SessionSummary is a session as a list shows it.
type SessionSummary struct {
	ID            string          `json:"id"`
	Title         string          `json:"title"`
	TitleRevision string          `json:"titleRevision"`
	Busy          bool            `json:"busy"`
	Outcome       session.Outcome `json:"outcome,omitempty" enum:"deployed,preview_ready,partial,failed" doc:"How far the newest version got. partial is shown, but not all of it was seen to work."`
	WorkspaceID   string          `json:"workspaceId,omitempty" doc:"Set if the session is about a repository."`
	OwnerID       string          `json:"ownerId,omitempty" doc:"With accounts, a user's id. That user may have been removed."`
	Owner         string          `json:"owner,omitempty" doc:"For an admin, and in a member's list, who that is, in words."`
	Role          store.Role      `json:"role" enum:"owner,editor,viewer" doc:"What the caller may do with it. An admin is as its owner."`
	ThumbnailURL  string          `json:"thumbnailUrl,omitempty"`
	CreatedAt     time.Time       `json:"createdAt"`
	UpdatedAt     time.Time       `json:"updatedAt"`
}

// SessionList has the latest changed first.
type SessionList struct {
	Sessions []SessionSummary `json:"sessions"`
}

// Session is where a session stands.
type Session struct {
	SessionSummary
	Status         string           `json:"status" enum:"working,waiting,idle,closed"`
	Step           string           `json:"step,omitempty" doc:"The tool or subagent at work."`
	Running        *Input           `json:"running,omitempty"`
	Queue          []Input          `json:"queue"`
	Question       *Question        `json:"question,omitempty"`
	Reply          string           `json:"reply,omitempty" doc:"The latest turn's reply, in Markdown."`
	Error          *session.Problem `json:"error,omitempty" doc:"Why the latest turn failed."`
	CanRetry       bool             `json:"canRetry" doc:"Work failed, was stopped or was blocked, and a retry would go on with it."`
	Version        int              `json:"version" doc:"The newest version, or 0."`
	Checked        *Checked         `json:"checked,omitempty" doc:"What was seen of the newest version's requirements."`
	PreviewVersion int              `json:"previewVersion" doc:"The version in the preview, or 0."`
	PreviewURL     string           `json:"previewUrl,omitempty"`
	ExportURL      string           `json:"exportUrl,omitempty"`
	DeploymentURL  string           `json:"deploymentUrl,omitempty" doc:"The address of the latest deployment that is still live."`
	LiveVersion    int              `json:"liveVersion,omitempty" doc:"The version at deploymentUrl."`
	Usage          model.Usage      `json:"usage"`
	Next           int              `json:"next" doc:"Where in the feed of events news begins."`
	LastTurnEnd    int              `json:"lastTurnEnd" doc:"The seq of the latest turn.ended event, or -1."`
}

// Input is a message, an answer or a command, without the context that its client sent for models.
type Input struct {
	ID       string               `json:"id"`
	Text     string               `json:"text,omitempty"`
	OptionID string               `json:"optionId,omitempty"`
	Command  *session.Command     `json:"command,omitempty"`
	Uploads  []session.Attachment `json:"uploads,omitempty"`
}

// Question waits for the user.
type Question struct {
	ID            string           `json:"id"`
	Kind          string           `json:"kind" doc:"design, revision, budget or publish; in a workspace also plan, diff, tool or clarify."`
	Text          string           `json:"text,omitempty" doc:"What leads to the question, such as the design, in Markdown."`
	Prompt        string           `json:"prompt"`
	Options       []session.Option `json:"options"`
	AllowFreeform bool             `json:"allowFreeform"`
	Project       string           `json:"project,omitempty" doc:"The Vercel project whose production a publish question would replace."`
}

// Search narrows a list.
type Search struct {
	Words string `query:"q" doc:"Words that the title, the id or the owner must all hold, whatever their case and accents."`
}

// Rename is a session's new title.
type Rename struct {
	Title string `json:"title"`
}

var sessionRoutes = []Route{
	JSON("GET /sessions", "listSessions", "List sessions, the latest changed first", listSessions),
	JSON("GET /sessions/{id}", "getSession", "Say where a session stands", ofState(getSession)),
	JSON("PATCH /sessions/{id}", "renameSession", "Rename a session", func(call *Call, in Body[Rename]) (None, error) {
		return None{}, call.Agent.Project(call.Session.ID).Rename(call.Context(), in.Body.Title)
	}).ifUnchanged("the titleRevision"),
	JSON("DELETE /sessions/{id}", "deleteSession", "Delete a session with its versions and data", func(call *Call, _ None) (None, error) {
		return None{}, call.Agent.Project(call.Session.ID).Delete(call.Context())
	}),
	JSON("POST /sessions/{id}/duplicate", "duplicateSession", "Make the caller a copy with the versions and checks, and no data or secrets",
		func(call *Call, _ None) (SessionSummary, error) {
			copied, err := call.Agent.Project(call.Session.ID).Duplicate(call.Context(), web.UserOf(call.Request).ID)
			copied.Role = store.Owner
			return summarise(copied, nil), err
		}),
}

func listSessions(call *Call, search Search) (SessionList, error) {
	owners, err := web.OwnersFor(call.Request, call.Agent.Store)
	if err != nil {
		return SessionList{}, err
	}
	all, err := web.Sessions(call.Request, call.Agent.Store)
	found := SessionList{Sessions: []SessionSummary{}}
	for _, one := range all {
		if web.Matches(search.Words, one.Title+" "+one.ID+" "+owners[one.Owner]+one.SharedBy) {
			found.Sessions = append(found.Sessions, summarise(one, owners))
		}
	}
	return found, err
}

func summarise(one store.Session, owners web.Owners) SessionSummary {
	summary := SessionSummary{
		ID: one.ID, Title: one.Title, TitleRevision: revision.Of(one.Title),
		Busy: one.Busy(), Outcome: one.Outcome, CreatedAt: one.CreatedAt, UpdatedAt: one.UpdatedAt,
	}
	summary.WorkspaceID, summary.OwnerID, summary.Owner = one.Workspace, one.Owner, cmp.Or(one.SharedBy, owners.Name(one.Owner))
	summary.Role = one.Role
	if one.Thumbnail != "" {
		summary.ThumbnailURL = imageURL(one.ID, one.Thumbnail)
	}
	return summary
}

// getSession reads the state once, so that every field holds at Next.
func getSession(call *Call, state *session.State, _ None) (Session, error) {
	owners, err := web.OwnersFor(call.Request, call.Agent.Store)
	if err != nil {
		return Session{}, err
	}
	found := call.Session
	found.Summary = state.Summary
	view := Session{
		SessionSummary: summarise(found, owners), Status: statusOf(state), Queue: []Input{}, Error: state.Error,
		Version: len(state.Versions), PreviewVersion: state.Preview.Version, Usage: state.Usage(), Next: state.Next,
		Step: state.Talk.Step, Reply: state.Talk.Reply, LastTurnEnd: state.Talk.AfterLastEnd - 1, CanRetry: state.CanRetry() && !state.Busy(),
	}
	view.readDialogue(state)
	if view.Version > 0 {
		view.ExportURL, view.Checked = call.Agent.Links.Export(found), newestChecked(found.ID, state)
	}
	if view.PreviewVersion > 0 || state.Repo.Shown() != nil {
		view.PreviewURL = call.Agent.Links.Preview(found)
	}
	if err := call.readdress(state.Deployments); err != nil {
		return Session{}, err
	}
	for _, deployment := range state.Deployments {
		if live, ok := state.Live(deployment.Target); ok {
			view.DeploymentURL, view.LiveVersion = live.URL, live.Version
		}
	}
	return view, nil
}

func (s *Session) readDialogue(state *session.State) {
	if state.Running != nil {
		s.Running = new(inputOf(*state.Running))
	}
	for _, input := range state.Queue {
		s.Queue = append(s.Queue, inputOf(input))
	}
	if asked, open := state.OpenQuestion(); open {
		s.Question = questionOf(asked)
	}
}

func statusOf(state *session.State) string {
	switch {
	case state.Busy():
		return StatusWorking
	case state.Closed:
		return StatusClosed
	case state.Pending != nil:
		return StatusWaiting
	}
	return StatusIdle
}

func inputOf(input session.Input) Input {
	view := Input{ID: input.ID, Text: input.Words(), Command: input.Command, Uploads: input.Attachments}
	if len(input.Responses) > 0 {
		view.OptionID = input.Responses[0].OptionID
	}
	return view
}

func questionOf(asked session.Asked) *Question {
	question := asked.Question
	return &Question{
		ID: question.ID, Kind: question.Kind, Text: asked.Text, Prompt: question.Prompt,
		Options: list(question.Options), AllowFreeform: question.AllowFreeform, Project: question.Project,
	}
}
