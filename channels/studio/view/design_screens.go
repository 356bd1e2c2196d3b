package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

var (
	devices = []struct {
		name          string
		width, height int
	}{{"desktop", 1280, 800}, {"phone", 390, 844}}

	manners = map[string]string{
		"garden": "Warm", "clear": "Friendly", "counsel": "Classic", "terminal": "Precise", "ceremony": "Delicate", "poster": "Bold",
		"playful": "Playful", "supper": "Elegant", "studio": "Minimal",
	}
	layoutNames = map[string]string{
		"split": "Side by side", "centered": "Centred", "cover": "Full picture",
		"topbar": "Top bar", "sidebar": "Sidebar", "editorial": "Masthead",
	}
)

// designed is the brief of the latest design.
func (c *Chat) designed() *spec.Brief {
	if proposal := c.Project.State.Proposal; proposal != nil {
		return &proposal.Brief
	}
	for _, item := range slices.Backward(c.blocks) {
		if item.brief != nil {
			return item.brief
		}
	}
	return nil
}

// showsDesign reports whether the stage has no preview yet, or a newer design to be decided on.
func (c *Chat) showsDesign() bool {
	state := c.Project.State
	asks := state.Pending != nil && (state.Pending.Kind == session.QuestionDesign || state.Pending.Kind == session.QuestionRevision)
	return c.designed() != nil && (state.Preview.Version == 0 || asks && state.Proposal != nil)
}

// screenAddress changes when the screen does, which tells the page to load it again. Number 0 is the chosen direction.
func screenAddress(p *Project, brief spec.Brief, number int) string {
	if number > 0 {
		brief.Design = new(*brief.Design)
		brief.Design.DesignSpec = brief.Design.Looks()[number-1]
	}
	return p.api(fmt.Sprintf("/directions/%d/screen?v=%s", number, revision.Of(brief)))
}

func screenLabel(brief spec.Brief, device string) string {
	look := brief.Design.DesignSpec
	return fmt.Sprintf("The first screen of %s at %s width: %s, in %s", brief.Plan.Name, device,
		lookName(look, brief.Design.Looks()), fontNames(look.Typography))
}

func (c *Chat) screenNote() string {
	state, brief := c.Project.State, c.designed()
	switch open := c.openStep(); {
	case open.name != "":
		return open.title()
	case state.Busy():
		return "Working"
	case state.Proposal == nil:
		return "No version has passed the checks yet. The chat says why."
	case state.Proposal.Redesign:
		return "This is the new look. Nothing changes until you approve it."
	case brief.Plan.Kind == spec.KindApp:
		return "This is how your app will look. Its pages are filled in once you approve."
	case brief.Design.FirstScreen == nil && brief.Draft == nil:
		return "This is how your site will look. Its words are written once you approve."
	}
	return "This is how your site will open. Nothing is built yet."
}

func layoutName(look spec.DesignSpec) string {
	return layoutNames[cmp.Or(look.HeroLayout, look.Shell, "topbar")]
}

func sharesTheme(looks []spec.DesignSpec) bool {
	return len(looks) > 1 && looks[0].Style == looks[1].Style
}

// lookName is the word that best tells a direction from the others.
func lookName(look spec.DesignSpec, among []spec.DesignSpec) string {
	if sharesTheme(among) {
		return layoutName(look)
	}
	return manners[look.Style]
}

func lookDetail(look spec.DesignSpec, among []spec.DesignSpec) string {
	switch {
	case !sharesTheme(among):
		return layoutName(look)
	case colour.Hex(look.Palette.Background).Dark():
		return "Dark"
	}
	return "Light"
}
