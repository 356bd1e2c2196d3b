// Package sitewriter has a model write and edit the spec of a one-page site.
package sitewriter

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

// An outline may list the header and the footer, which are not sections.
const plannedNonSections = 2

//go:embed prompt.md
var instructions string

var writePrompt = sync.OnceValue(func() string {
	themes := map[string]string{}
	for _, theme := range starter.Themes() {
		themes[theme.Name] = theme.Description
	}
	return instructions + "\n# What you can choose from\n\n" + model.JSON(map[string]any{
		"themes": themes, "motifs": spec.SiteMotifs, "subjectsByMotif": spec.SiteSubjects, "labelsInEnglish": spec.EnglishLabels(),
	}) + "\n"
})

type answer struct {
	spec.Site
	departures
}

// Write gets the spec for an approved brief. The approved theme and palette hold whatever the model answers.
func Write(ctx context.Context, caller model.Caller, brief spec.Brief, uploads []spec.Upload) (spec.Site, error) {
	attached := attach(uploads)
	given := givenIn(ownersWords(brief), brief.SiteSoFar)
	handoff := map[string]any{"brief": brief, "uploads": attached.listed}
	if brief.SiteSoFar != nil {
		handoff["task"] = "This is a redesign. Keep the facts and the wording of the site so far, unless the owner asks otherwise."
	}
	request := model.Request{
		Role:     model.DesignResearch,
		System:   writePrompt(),
		Messages: []model.Message{model.User(model.JSON(handoff), attached.images...)},
	}
	written, err := model.Ask(ctx, caller, "site", request, func(written *answer) error {
		site := &written.Site
		var planned []spec.PlannedSection
		if design := brief.Design; design != nil {
			planned = design.InformationArchitecture.Sections
		}
		brief.Shape(site, attached.names)
		for i, section := range site.Sections {
			// Not worth writing the whole site again for.
			if !slices.Contains(spec.SiteLayouts[section.Kind], section.Layout) {
				site.Sections[i].Layout = ""
			}
		}
		if len(site.Sections) < len(planned)-plannedNonSections {
			return fmt.Errorf("the approved outline has %d sections and the site has %d: write them all", len(planned), len(site.Sections))
		}
		written.fill(site, nil, brief, "")
		given.mark(site)
		return check(*site, attached.names)
	})
	if err != nil {
		return spec.Site{}, fmt.Errorf("writing the site: %w", err)
	}
	return written.Site, nil
}

// check adds to the spec's own rules what depends on the themes and uploads that there are.
func check(site spec.Site, uploads []string) error {
	problems := []error{site.Validate()}
	if _, ok := starter.ThemeNamed(site.Theme); !ok {
		problems = append(problems, fmt.Errorf("theme: %q is not one of the listed themes", site.Theme))
	}
	for _, name := range site.UploadNames() {
		if !slices.Contains(uploads, name) {
			problems = append(problems, fmt.Errorf("no uploaded image is named %q; there are %q", name, uploads))
		}
	}
	return errors.Join(problems...)
}

// ownersWords leaves out the plan and the design, which models wrote.
func ownersWords(brief spec.Brief, more ...string) string {
	words := slices.Concat([]string{brief.Request, brief.Instructions}, brief.Notes, brief.Edits, more)
	for _, document := range brief.Material {
		words = append(words, document.Words())
	}
	if brief.Brand != nil {
		words = append(words, brief.Brand.Name)
	}
	return strings.Join(words, "\n")
}
