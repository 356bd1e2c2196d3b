// Package designresearch proposes the design that the owner approves. It alone uses Refero.
package designresearch

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/subagents/namedcolours"
	"github.com/eveable/eveable/tools/refero"
)

const maxScreenRunes = 600

//go:embed prompt.md
var prompt string

// Researcher proposes designs.
type Researcher struct {
	Caller model.Caller
	Refero *refero.Client
	// Note hears why Refero was of no use.
	Note func(text string)
	// Pictures are the names of the attached images.
	Pictures []string
}

// reply is a design as the model sends it.
type reply struct {
	spec.Design
	Alternatives []alternative `json:"alternatives,omitempty"`
}

// alternative is another direction, in as few tokens as will do.
type alternative struct {
	Style     string        `json:"style"`
	Palette   *spec.Palette `json:"palette,omitempty" jsonschema_description:"Leave out to keep the design's."`
	Layout    string        `json:"layout,omitempty" jsonschema_description:"A heroLayout, or for an app a shell."`
	ShellTone string        `json:"shellTone,omitempty" jsonschema:"enum=plain,enum=brand,enum=dark"`
}

// Propose designs for a brief. If the brief has a design, that is the one being revised.
// The result's directions are the model's suggestions, which directions.Offer has yet to check.
func (r Researcher) Propose(ctx context.Context, brief spec.Brief, images []model.Image) (spec.Design, error) {
	wishes := colourWishes(brief)
	input := struct {
		spec.Brief
		Colours    map[string]string  `json:"namedColours,omitempty"`
		References []refero.Reference `json:"references,omitempty"`
		Pictures   []string           `json:"attachedImages,omitempty"`
	}{brief.Settled(), wishes.Values(), r.references(ctx, brief.Plan), r.Pictures}
	request := model.Request{
		Role: model.DesignResearch, System: prompt + themeList(),
		Messages: []model.Message{model.User(model.JSON(input), images...)},
	}
	answer, err := model.Ask(ctx, r.Caller, "design", request, func(answer *reply) error {
		return errors.Join(applyTheme(&answer.Design), wishes.Hold(&answer.DesignSpec.Palette))
	})
	design := answer.Design
	if err != nil {
		return design, err
	}
	design.FirstScreen = tidy(design.FirstScreen)
	for _, other := range answer.Alternatives {
		design.Directions = append(design.Directions, spec.DesignSpec{
			Style: other.Style, Palette: *cmp.Or(other.Palette, &design.DesignSpec.Palette),
			HeroLayout: other.Layout, Shell: other.Layout, ShellTone: other.ShellTone,
		})
	}

	// What was consulted is ours to say, not the model's.
	design.ReferoMcpUsed = len(input.References) > 0
	design.References = genuine(design.References, input.References)
	return design, nil
}

// tidy makes each text one short line. The build must use them as they are, so it could not repair one.
func tidy(screen *spec.FirstScreen) *spec.FirstScreen {
	if screen == nil {
		return nil
	}
	texts := []*string{&screen.Eyebrow, &screen.Headline, &screen.Text, &screen.Action}
	for i := range screen.Navigation {
		texts = append(texts, &screen.Navigation[i])
	}
	for _, text := range texts {
		words := strings.FieldsFunc(*text, func(r rune) bool { return unicode.IsSpace(r) && r != '\u00a0' || unicode.IsControl(r) })
		*text = strings.TrimSpace(fmt.Sprintf("%.*s", maxScreenRunes, strings.Join(words, " ")))
	}
	screen.Navigation = slices.DeleteFunc(screen.Navigation, func(label string) bool { return label == "" })
	if screen.Headline == "" {
		return nil
	}
	return screen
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
