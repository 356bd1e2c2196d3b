// Package designresearch proposes the design that the owner approves. It alone uses Refero.
package designresearch

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/subagents/namedcolours"
	"github.com/eveable/eveable/tools/refero"
)

//go:embed prompt.md
var prompt string

// Researcher proposes designs.
type Researcher struct {
	Caller model.Caller
	Refero *refero.Client
	// Note hears why Refero was of no use.
	Note func(text string)
}

// Propose designs for a brief. If the brief has a design, that is the one being revised.
func (r Researcher) Propose(ctx context.Context, brief spec.Brief, images []model.Image) (spec.Design, error) {
	wishes := colourWishes(brief)
	input := struct {
		spec.Brief
		Colours    map[string]string  `json:"namedColours,omitempty"`
		References []refero.Reference `json:"references,omitempty"`
	}{brief, wishes.Values(), r.references(ctx, brief.Plan)}
	request := model.Request{
		Role: model.DesignResearch, System: prompt + themeList(),
		Messages: []model.Message{model.User(model.JSON(input), images...)},
	}
	design, err := model.Ask(ctx, r.Caller, "design", request, func(design *spec.Design) error {
		return errors.Join(applyTheme(design), wishes.Hold(&design.DesignSpec.Palette))
	})
	if err != nil {
		return design, err
	}

	// What was consulted is ours to say, not the model's.
	design.ReferoMcpUsed = len(input.References) > 0
	design.References = genuine(design.References, input.References)
	return design, nil
}

func colourWishes(brief spec.Brief) *namedcolours.Wishes {
	if brief.Design == nil || len(brief.Notes) == 0 {
		return namedcolours.In(brief.Request, spec.Palette{})
	}
	return namedcolours.In(brief.Notes[len(brief.Notes)-1], brief.Design.DesignSpec.Palette)
}

// genuine keeps the references whose whole title Refero gave, each with its address only if Refero gave that too.
func genuine(claimed []spec.Reference, found []refero.Reference) []spec.Reference {
	unescape := strings.NewReplacer(`\/`, "/", `\u0026`, "&", `\"`, `"`, `\n`, "\n")
	gave := func(before, text, after string) bool {
		pattern, err := regexp.Compile(before + regexp.QuoteMeta(text) + after)
		return err == nil && text != "" &&
			slices.ContainsFunc(found, func(answer refero.Reference) bool { return pattern.MatchString(unescape.Replace(answer.Text)) })
	}
	kept := []spec.Reference{}
	for _, reference := range claimed {
		if !gave(`(?i)(^|[^\pL\pN ]) *`, strings.TrimSpace(reference.Title), ` *($|[^\pL\pN ])`) {
			continue
		}
		if !gave(`(^|[\s"'(<])`, reference.URL, `($|[\s"')>])`) {
			reference.URL = ""
		}
		reference.Source = "Refero"
		kept = append(kept, reference)
	}
	return kept
}

func (r Researcher) references(ctx context.Context, plan spec.Plan) []refero.Reference {
	if !r.Refero.Configured() {
		return nil
	}
	found, err := r.Refero.Gather(ctx, refero.Query{Text: plan.Objective, App: plan.Kind == spec.KindApp})
	if err != nil {
		r.Note("Going on without Refero: " + err.Error())
		return nil
	}
	return found
}

// applyTheme makes the fonts that the owner is shown the ones that the build will use.
func applyTheme(design *spec.Design) error {
	theme, ok := starter.ThemeNamed(strings.ToLower(design.DesignSpec.Style))
	if !ok {
		return fmt.Errorf("designSpec.style is %q, which is not one of the listed themes", design.DesignSpec.Style)
	}
	theme = theme.With(&design.DesignSpec.Look)
	design.DesignSpec.Style = theme.Name
	design.DesignSpec.Typography = spec.Typography{Heading: theme.HeadingFont, Body: theme.BodyFont}
	return nil
}

func themeList() string {
	var list strings.Builder
	for _, theme := range starter.Themes() {
		fmt.Fprintf(&list, "- `%s` (%s with %s): %s\n", theme.Name, theme.HeadingFont, theme.BodyFont, theme.Description)
	}
	return list.String()
}
