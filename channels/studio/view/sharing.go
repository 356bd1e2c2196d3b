package view

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/store"
)

// IsViewer reports whether the page is for someone who may only look. The attribute data-edits hides an element from them too.
func (p *Project) IsViewer() bool { return p.Role == store.Viewer }

func (p *Project) isMember() bool { return p.Role == store.Viewer || p.Role == store.Editor }

func (p *Project) permitted(tabs []string) []string {
	return slices.DeleteFunc(slices.Clone(tabs), func(tab string) bool { return p.isMember() && !p.Role.AtLeast(web.RoleForTab(tab)) })
}

// Share is what the Share dialog shows.
type Share struct {
	ID   string
	User web.User
	// Owner has no name without accounts, or if they were removed.
	Owner   store.User
	Members []store.Member
	Links   []store.ClientLink
	// Local says that no other machine can reach the service's address.
	Local bool
}

func (s Share) allowance() string {
	if s.Owner.ID == s.User.ID {
		return "your daily allowance"
	}
	return "the owner’s daily allowance"
}

func linkName(link store.ClientLink) string { return cmp.Or(link.Name, "Unnamed link") }

// Client is what the holder of a client link sees.
type Client struct {
	Title, Code, PreviewURL string
	// Version is the one in the preview, or 0.
	Version  int
	Comments []store.Comment
}

func (c Client) query() string { return "?" + url.Values{"code": {c.Code}}.Encode() }

// byState keeps the newest first, where it is seen to arrive.
func byState(comments []store.Comment) (open, resolved []store.Comment) {
	for _, comment := range slices.Backward(comments) {
		if comment.Resolved {
			resolved = append(resolved, comment)
		} else {
			open = append(open, comment)
		}
	}
	return open, resolved
}

// pinOf is all that the preview's frame, where the app's own code runs, is told of a comment.
func pinOf(comment store.Comment) object {
	pin := comment.Pin
	return object{"id": comment.ID, "number": comment.Number, "path": pin.Path, "selector": pin.Selector, "tag": pin.Tag, "text": pin.Text}
}

func placeOf(pin store.Pin) string {
	page := when(pin.Path != "/", " · "+pin.Path)
	switch {
	case pin.Selector == "":
		return "The whole page" + page
	case pin.Text != "":
		return pin.Text + page
	case pin.Tag == "img":
		return "A picture" + page
	}
	return cmp.Or(pin.Section, "A part of the page") + page
}
