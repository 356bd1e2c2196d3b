package api

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/store"
)

// Where a client link leads, and where its holder comments. Both take the link's code, and no account.
const (
	ClientPagePath     = "/review"
	ClientCommentsPath = Prefix + clientComments

	clientComments = "/review/comments"
)

// MemberList has no line for the owner.
type MemberList struct {
	Members []store.Member `json:"members"`
}

// LinkList has the oldest first.
type LinkList struct {
	Links []store.ClientLink `json:"links"`
}

// NewLink has the only copy of a client link's code.
type NewLink struct {
	store.ClientLink
	URL  string `json:"url"`
	Code string `json:"code"`
}

// CommentList has the oldest first.
type CommentList struct {
	Comments []store.Comment `json:"comments"`
}

type memberRequest struct {
	Name string     `json:"name" doc:"A user name on this server."`
	Role store.Role `json:"role" doc:"editor or viewer."`
}

type memberPath struct {
	User string `path:"memberId" doc:"Their userId."`
}

type linkRequest struct {
	Name string `json:"name,omitempty" doc:"Who it is for."`
}

type linkPath struct {
	Link string `path:"link"`
}

// CommentPath names a comment.
type CommentPath struct {
	Comment string `path:"comment" doc:"Its id."`
}

type commentChange struct {
	CommentPath
	Body commentState
}

type commentState struct {
	Resolved bool `json:"resolved"`
}

// LinkCode is what a client has in place of an account.
type LinkCode struct {
	Code string `query:"code" doc:"The code in the client link."`
}

type commentRequest struct {
	LinkCode
	Body newComment
}

type newComment struct {
	Author string    `json:"author"`
	Text   string    `json:"text"`
	Pin    store.Pin `json:"pin,omitempty"`
}

func (c *Call) sharing() sharing.Project { return sharing.Project{Store: c.Agent.Store, Of: c.Session} }

func (c *Call) comments() store.Comments { return c.Agent.Store.Comments(c.Session.ID) }

// SharingRoutes are those for members, client links and comments.
func SharingRoutes(auth *web.Authenticator) []Route {
	return []Route{
		JSON("GET /sessions/{id}/members", "listMembers", "List who the session is shared with", func(call *Call, _ None) (MemberList, error) {
			all, err := call.Agent.Store.Members().List(call.Context(), call.Session.ID)
			return MemberList{list(all)}, err
		}),
		JSON("POST /sessions/{id}/members", "addMember", "Share the session with a user, or change their role",
			func(call *Call, in Body[memberRequest]) (store.Member, error) {
				return call.sharing().Invite(call.Context(), auth.Accounts, in.Body.Name, in.Body.Role)
			}),
		JSON("DELETE /sessions/{id}/members/{memberId}", "removeMember", "Remove a member, which ends their streams and their way to the preview",
			func(call *Call, in memberPath) (None, error) { return removeMember(call, in.User) }),
		JSON("DELETE /sessions/{id}/membership", "leaveSession", "Leave a session that is shared with the caller",
			func(call *Call, _ None) (None, error) { return removeMember(call, web.UserOf(call.Request).ID) }),

		JSON("GET /sessions/{id}/links", "listClientLinks", "List the client links, without their codes",
			func(call *Call, _ None) (LinkList, error) {
				all, err := call.Agent.Store.ClientLinks().List(call.Context(), call.Session.ID)
				return LinkList{list(all)}, err
			}),
		JSON("POST /sessions/{id}/links", "makeClientLink", "Make a link to the preview that needs no account",
			func(call *Call, in Body[linkRequest]) (NewLink, error) {
				link, code, err := call.sharing().NewLink(call.Context(), web.UserOf(call.Request).ID, in.Body.Name)
				return NewLink{link, auth.Service.String() + ClientPagePath + "?" + url.Values{"code": {code}}.Encode(), code}, err
			}),
		JSON("DELETE /sessions/{id}/links/{link}", "revokeClientLink", "Revoke a client link, also for those who have it open",
			func(call *Call, in linkPath) (None, error) {
				return None{}, orNoSuch("link", call.Agent.Store.ClientLinks().Revoke(call.Context(), call.Session.ID, in.Link))
			}),

		JSON("GET /sessions/{id}/comments", "listComments", "List clients' comments", func(call *Call, _ None) (CommentList, error) {
			all, err := call.comments().List(call.Context(), "")
			return CommentList{list(all)}, err
		}),
		JSON("PATCH /sessions/{id}/comments/{comment}", "resolveComment", "Resolve a comment, or open it again",
			func(call *Call, in commentChange) (None, error) {
				return None{}, orNoSuch("comment", call.comments().Resolve(call.Context(), in.Comment, in.Body.Resolved))
			}),
		JSON("DELETE /sessions/{id}/comments/{comment}", "deleteComment", "Delete a comment", func(call *Call, in CommentPath) (None, error) {
			return None{}, orNoSuch("comment", call.comments().Delete(call.Context(), in.Comment))
		}),
		JSON("POST /sessions/{id}/comments/{comment}/edit", "sendComment", "Send a comment as a message, once however often this is called",
			sendComment),

		JSON("GET "+clientComments, "listClientComments", "As a client, list the comments that came by a link", listClientComments),
		JSON("POST "+clientComments, "addComment", "As a client, comment on the preview", addComment),
	}
}

func orNoSuch(thing string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal.New(http.StatusNotFound, "the session has no such %s", thing)
	}
	return err
}

func removeMember(call *Call, userID string) (None, error) {
	return None{}, orNoSuch("member", call.Agent.Store.Members().Remove(call.Context(), call.Session.ID, userID))
}

func sendComment(call *Call, in CommentPath) (Accepted, error) {
	comment, err := call.comments().Find(call.Context(), in.Comment)
	if err != nil {
		return Accepted{}, orNoSuch("comment", err)
	}
	message := agent.Message{Key: comment.ID}
	message.Text, message.Context = sharing.AsEdit(comment)
	accepted, err := call.submit(message)
	if err == nil {
		err = call.comments().MarkSent(call.Context(), comment.ID, accepted.InputID)
	}
	return accepted, err
}

func listClientComments(call *Call, in LinkCode) (CommentList, error) {
	client, err := sharing.Open(call.Context(), call.Agent.Store, in.Code)
	if err != nil {
		return CommentList{}, err
	}
	all, err := client.Comments(call.Context())
	return CommentList{list(all)}, err
}

func addComment(call *Call, in commentRequest) (store.Comment, error) {
	client, err := sharing.Open(call.Context(), call.Agent.Store, in.Code)
	if err != nil {
		return store.Comment{}, err
	}
	return client.Comment(call.Context(), in.Body.Author, in.Body.Text, in.Body.Pin)
}
