package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/domains"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
)

// Project is where a session stands, which is all that the studio needs outside the chat.
type Project struct {
	ID, PreviewURL string
	State          *session.State
	// Role is that of whoever the page is for.
	Role store.Role
	// Addresses is set only for the tab that shows them.
	Addresses domains.Addresses
}

func (p *Project) api(rest ...any) string { return sessionAPI(p.ID, rest...) }

func (p *Project) page(tab string) string {
	return "/projects/" + p.ID + when(tab != p.FirstTab(), "/"+tab)
}

func (p *Project) status() status {
	if p.State.Pending != nil && !p.State.Busy() {
		return status{"waiting", "Waiting for you"}
	} else if p.State.Repo != nil && !p.State.Busy() {
		return p.repoStatus()
	} else if p.State.Outcome == session.OutcomePartial && !p.State.Busy() {
		return p.versionStatus(len(p.State.Versions))
	} else if behind := p.State.Behind(); len(behind) > 0 && !p.State.Busy() && p.State.Outcome != session.OutcomeFailed {
		return status{"waiting", fmt.Sprintf("Version %d is live", behind[0].Version)}
	}
	return statusOf(p.State.Summary)
}

func (p *Project) stopping() bool {
	input, ok := p.State.Current()
	return ok && p.State.Cancelled(input.ID)
}

func (p *Project) hint() string {
	switch pending := p.State.Pending; {
	case p.State.Closed:
		return "This session has ended."
	case p.State.Busy():
		return "Add a message to the queue…"
	case p.State.Repo != nil:
		return p.repoHint()
	case pending != nil && pending.AllowFreeform:
		return "Say what to change in the design…"
	}
	return "Ask for a change, or ask a question…"
}

// withoutOwnLinks drops a reply's list items that give the preview's or the zip's address, since both are on the page.
func (p *Project) withoutOwnLinks(reply string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(reply, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "- ") && (strings.HasSuffix(line, " "+p.PreviewURL) || strings.HasSuffix(line, p.api("/export")))
	}), "\n")
}

// previewFeatures are what a page has in a tab of its own and not in a frame. A browser keeps what its user grants
// for the whole studio, so reading the clipboard, which may hold a key, is left out.
var previewFeatures = []string{
	"accelerometer", "autoplay", "camera", "clipboard-write", "display-capture", "fullscreen", "geolocation", "gyroscope", "microphone",
	"midi", "screen-wake-lock",
}

// framePermissions names the preview's origin, since the frame gets there by a redirect.
func (p *Project) framePermissions() string {
	origin := " " + strings.TrimSuffix(p.PreviewURL, "/")
	return strings.Join(previewFeatures, origin+"; ") + origin
}
