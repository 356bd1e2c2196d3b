// Package offline takes the planning roles when no model is configured. It takes from an English request only what it is
// sure of, shows that as fields to correct, and lists the rest. It makes an edit only if it understood every word.
//
// Every function is pure, so a repeated call gives the same answer.
package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

const maxQuotedRunes = 120

// NeedsModelError is a request that is beyond the rules. Its text is for the user.
type NeedsModelError struct{ Reason string }

func (e *NeedsModelError) Error() string { return e.Reason + " " + config.ModelHelp }

func cannot(what string) error {
	return &NeedsModelError{"Without an AI model I cannot " + what + "."}
}

// Plan reads a request for a one-page site, with its documents. Any error is a *NeedsModelError.
func Plan(request string, documents ...spec.Material) (spec.Plan, error) {
	brief, err := Draft(spec.Brief{Request: request, Material: documents}, Message{})
	return brief.Plan, err
}

// Draft gives a new brief its page and its plan. One that has a design already is revised by the message.
// An error is a *NeedsModelError or an *UnsureError.
func Draft(brief spec.Brief, message Message) (spec.Brief, error) {
	r := identify(brief)
	if brief.Design != nil {
		return revise(brief, r, message)
	}
	draft := r.draft(brief, message.Pictures)
	if err := r.check(brief); err != nil {
		return brief, err
	} else if err := draft.Site.Validate(); err != nil {
		return brief, cannot("make a page of that (" + err.Error() + ")")
	}
	return withDraft(brief, draft), nil
}

func revise(brief spec.Brief, r *reading, message Message) (spec.Brief, error) {
	e := newEditor(brief, Site(brief, nil), message)
	e.drafting = true
	if err := e.run(); err != nil {
		return brief, err
	}
	draft := *cmp.Or(brief.Draft, &spec.Draft{})
	for _, document := range e.usedDocuments {
		_, prose := titleOf(document)
		draft.Unread = slices.Concat(draft.Unread, r.readDocument(prose))
		e.correct(withBlanksFrom(e.details(e.UploadNames()), r.facts))
	}
	e.finish()
	draft.Site, draft.News = e.Site, strings.Join(e.changes, " ")
	draft.Pictures = slices.Concat(slices.DeleteFunc(slices.Clone(draft.Pictures), func(name string) bool {
		return slices.Contains(message.Pictures, name)
	}), message.Pictures)
	return withDraft(brief, draft), nil
}

func withDraft(brief spec.Brief, draft spec.Draft) spec.Brief {
	objective := "A one-page site for " + draft.Site.Name
	var names []string
	for _, section := range draft.Site.Sections {
		names = append(names, sectionName(section))
	}
	brief.Draft, brief.Plan = &draft, spec.Plan{
		Name: draft.Site.Name, Kind: spec.KindSite, RequestType: spec.IntentBuild, UserLanguage: "en",
		Objective:            objective + ".",
		Brief:                objective + ", with these sections: " + strings.Join(names, ", ") + ".",
		Constraints:          []string{"State no fact that the owner did not give.", "Mark stand-in content as a placeholder."},
		RequiredCapabilities: []string{"one responsive page"},
		HandoffInstructions:  "Propose a theme, a palette and an outline for approval.",
	}
	return brief
}

// Design describes a brief's draft, which it makes first if there is none.
func Design(brief spec.Brief) (design spec.Design, err error) {
	if brief.Draft == nil {
		brief.Design = nil
		brief, err = Draft(brief, Message{})
		if err != nil {
			return design, err
		}
	}
	site, scheme := brief.Draft.Site, "light"
	if colour.Hex(site.Palette.Background).Dark() {
		scheme = "dark"
	}
	theme, _ := starter.ThemeNamed(site.Theme)
	theme = theme.With(site.Look)
	manner, _, _ := strings.Cut(strings.TrimPrefix(theme.Description, "Dark and "), ". ")
	design = spec.Design{
		Summary:         cmp.Or(brief.Draft.News, "A one-page site. No model is in use, so please check the details that I understood."),
		References:      []spec.Reference{},
		TargetAudience:  "People who want to know what " + site.Name + " offers and how to get in touch.",
		VisualDirection: spec.VisualDirection{Mood: capitalise(manner), Theme: scheme, Rationale: "A usual look for this kind of site."},
		DesignSpec: spec.DesignSpec{
			Style: theme.Name, Palette: site.Palette, HeroLayout: cmp.Or(site.Sections[0].Layout, "split"),
			Look:       *cmp.Or(site.Look, &spec.Look{}),
			Typography: spec.Typography{Heading: theme.HeadingFont, Body: theme.BodyFont},
		},
		InformationArchitecture: spec.InformationArchitecture{
			SiteMode: "single_page", SiteModeRationale: "Everything fits on one page that is quick to scan.",
			Sitemap: []spec.PlannedPage{{Path: "/", Title: site.Name, Purpose: "The whole site."}},
		},
		ComponentGuidance: []spec.ComponentGuidance{},
		Risks:             []string{},
		ApprovalPrompt:    "Build the site with this design and these details?",
	}
	if len(site.Placeholders()) > 0 {
		design.Risks = append(design.Risks, "What is asked for and not given is marked as a placeholder, for you to replace before you publish.")
	}
	for _, section := range site.Sections {
		design.InformationArchitecture.Sections = append(design.InformationArchitecture.Sections, plannedSection(section))
		if caveat := topicHeaded(section.Heading).Caveat; caveat != "" {
			design.Risks = append(design.Risks, caveat)
		}
	}
	return design, nil
}

// Site is a brief's whole page, in the look of its design. The uploads matter only if it has no draft, as a model's brief has none.
func Site(brief spec.Brief, uploads []spec.Upload) spec.Site {
	site := cloneSite(cmp.Or(brief.Draft, &spec.Draft{}).Site)
	if brief.Draft == nil {
		site = identify(brief).draft(brief, PictureNames(uploads)).Site
		for _, note := range brief.Notes {
			site, _, _ = Change(brief, site, Message{Text: note})
		}
	}
	brief.Shape(&site, nil)
	return site
}

// PictureNames names the uploads that are images.
func PictureNames(uploads []spec.Upload) (names []string) {
	for _, upload := range uploads {
		if strings.HasPrefix(upload.MediaType, "image/") {
			names = append(names, upload.Name)
		}
	}
	return names
}

func sectionName(section spec.Section) string {
	if section.Kind == spec.SectionHero {
		return "Top of the page"
	}
	return cmp.Or(section.Eyebrow, section.Heading)
}

func plannedSection(section spec.Section) spec.PlannedSection {
	planned := spec.PlannedSection{Name: sectionName(section), Priority: "medium"}
	switch own := ownItems(section); {
	case section.Kind == spec.SectionHero:
		planned.Purpose, planned.Priority = section.Heading, "high"
	case section.Kind == spec.SectionContact:
		planned.Purpose, planned.Priority = "A form for messages.", "high"
	case section.Placeholder || len(own) < len(section.Items):
		planned.Purpose = "Placeholders for you to replace."
	case len(own) > 0:
		planned.Purpose = strings.TrimSuffix(fmt.Sprintf("%s and %d more", own[0].Title, len(own)-1), " and 0 more")
	default:
		planned.Purpose = shorten(cmp.Or(section.Text, section.Heading), maxQuotedRunes)
	}
	return planned
}
