package screens

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/language"

	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/subagents/offline"
	"github.com/eveable/eveable/tools/generatesite"
)

const (
	// No first screen shows more of a site than this.
	sectionsInView, itemsInView = 2, 6
	maxLinks                    = 5
)

// source is where a session's screens get their words and pictures.
type source struct {
	store     *store.Store
	sessionID string
	state     *session.State
	hasModel  bool
}

// built is the version whose content the design keeps. A new project has none.
func (s source) built() session.Version {
	var number int
	if proposal := s.state.Proposal; proposal == nil {
		number = len(s.state.Versions)
	} else if proposal.Redesign {
		number = cmp.Or(s.state.Preview.Version, len(s.state.Versions))
	}
	version, _ := s.state.Version(number)
	return version
}

// projects gives a project to draw for each brief. The briefs differ only in their look.
func (s source) projects(ctx context.Context, briefs []spec.Brief) (projects []spec.Tree, err error) {
	uploads, err := turn.Pictures(ctx, s.store, s.sessionID, s.state)
	if err != nil {
		return nil, err
	}
	assets, err := app.AssetsOf(ctx, s.store, s.sessionID, s.built().Source)
	if err != nil {
		return nil, err
	}
	for _, brief := range briefs {
		var project spec.Tree
		if brief.Plan.Kind == spec.KindApp {
			project, err = outline(brief, uploads)
		} else {
			site := topOf(s.site(brief, uploads))
			project, err = generate(ctx, site, &assets, uploads)
		}
		if err != nil {
			return nil, err
		}
		projects = append(projects, project)
	}
	return projects, nil
}

// site is as much of the site as is known before the build.
func (s source) site(brief spec.Brief, uploads []spec.Upload) (site spec.Site) {
	switch built := s.built().Source.Site; {
	case brief.Draft != nil, built == nil && !s.hasModel:
		site = offline.Site(brief, uploads)
	case built != nil:
		site = *built
	default:
		site = standIn(brief)
	}
	var names []string
	for _, upload := range uploads {
		names = append(names, upload.Name)
	}
	brief.Shape(&site, names)
	if brief.Brand != nil {
		site.Logo = cmp.Or(site.Logo, brief.Brand.Logo)
	}
	return site
}

// generate readies each picture in view once, since scaling a photo is slow. Stock photos would load from outside, so artwork stands in.
func generate(ctx context.Context, site spec.Site, assets *generatesite.Assets, uploads []spec.Upload) (_ spec.Tree, err error) {
	unready := slices.DeleteFunc(slices.Clone(uploads), func(upload spec.Upload) bool {
		return !slices.Contains(site.UploadNames(), upload.Name) ||
			slices.ContainsFunc(assets.Files, func(file generatesite.File) bool { return file.Name == upload.Name })
	})
	*assets, _, err = generatesite.Resolve(ctx, site, generatesite.Assets{Files: assets.Files}, unready, nil)
	if err != nil {
		return nil, err
	}
	return generatesite.Generate(site, *assets)
}

// standIn is a site that a model has yet to write: a hero, and a heading for each link. Shape gives the hero the design's words.
func standIn(brief spec.Brief) spec.Site {
	screen, name := *cmp.Or(brief.Design.FirstScreen, &spec.FirstScreen{}), brief.Plan.Name
	site := spec.Site{
		Name: name, Title: name, Description: name, Language: "en", Motif: "shapes", Labels: spec.EnglishLabels(),
		Sections: []spec.Section{{ID: "top", Kind: spec.SectionHero, Heading: name, Text: brief.Plan.Objective}},
	}
	if tag, err := language.Parse(cmp.Or(screen.Language, brief.Plan.UserLanguage)); err == nil && !tag.IsRoot() {
		site.Language = tag.String()
	}
	if screen.Action != "" {
		site.Action = &spec.Link{Label: screen.Action, Href: "#top"}
		site.Sections[0].Actions = []spec.Link{*site.Action}
	}
	labels := screen.Navigation
	if planned := brief.Design.InformationArchitecture.Sections; len(labels) == 0 && len(planned) > 0 {
		for _, section := range planned[1:] {
			labels = append(labels, section.Name)
		}
	}
	for i, label := range labels[:min(len(labels), maxLinks)] {
		site.Sections = append(site.Sections,
			spec.Section{ID: fmt.Sprint("part-", i), Kind: spec.SectionText, NavLabel: label, Heading: cmp.Or(label, name)})
	}
	return site
}

// topOf keeps of the later sections only what links need.
func topOf(site spec.Site) spec.Site {
	site.Sections = slices.Clone(site.Sections)
	for i, section := range site.Sections {
		site.Sections[i].Items = section.Items[:min(len(section.Items), itemsInView)]
		if i >= sectionsInView {
			site.Sections[i] = spec.Section{ID: section.ID, Kind: spec.SectionText, NavLabel: section.NavLabel, Heading: section.Heading}
		}
	}
	return site
}

func outline(brief spec.Brief, uploads []spec.Upload) (spec.Tree, error) {
	name := cmp.Or(cmp.Or(brief.Design.FirstScreen, &spec.FirstScreen{}).Logo, cmp.Or(brief.Brand, &spec.Brand{}).Logo)
	if at := slices.IndexFunc(uploads, func(upload spec.Upload) bool { return upload.Name == name }); at >= 0 {
		// A damaged logo is left out, as it is by the build.
		if logo, err := photo.ForTheWeb(uploads[at]); err == nil {
			return starter.Outline(brief, "logo"+photo.Extensions[logo.MediaType], logo.Data)
		}
	}
	return starter.Outline(brief, "", nil)
}
