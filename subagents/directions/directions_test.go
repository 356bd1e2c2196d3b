package directions

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

func lookOf(name string) spec.DesignSpec {
	theme, _ := starter.ThemeNamed(name)
	return spec.DesignSpec{Style: name, Palette: theme.Palette, Typography: spec.Typography{Heading: theme.HeadingFont, Body: theme.BodyFont}}
}

func distinct[T comparable](looks []spec.DesignSpec, of func(spec.DesignSpec) T) int {
	seen := map[T]bool{}
	for _, look := range looks {
		seen[of(look)] = true
	}
	return len(seen)
}

func style(l spec.DesignSpec) string          { return l.Style }
func palette(l spec.DesignSpec) spec.Palette  { return l.Palette }
func fonts(l spec.DesignSpec) spec.Typography { return l.Typography }
func layout(l spec.DesignSpec) string         { return l.HeroLayout + l.Shell }
func shade(l spec.DesignSpec) bool            { return isDark(l.Palette) }

func TestEveryThemeGetsThreeDirectionsThatDifferInEverything(t *testing.T) {
	for _, theme := range starter.Themes() {
		for _, kind := range []string{spec.KindSite, spec.KindApp} {
			first := lookOf(theme.Name)
			if kind == spec.KindApp {
				first.Shell = "sidebar"
			}
			design := Offer(spec.Brief{Request: "A bakery in Leeds", Plan: spec.Plan{Kind: kind}}, spec.Design{DesignSpec: first}, true)
			looks := design.Directions
			assert.Equal(t, []int{3, 3, 3, 3},
				[]int{distinct(looks, style), distinct(looks, palette), distinct(looks, fonts), distinct(looks, layout)}, theme.Name)
			assert.Equal(t, 1, design.Chosen())
			assert.Equal(t, theme.Name, design.DesignSpec.Style)
		}
	}
}

// Whatever a model suggests, what the owner named is in every direction, and the rest still differs.
func TestWhatTheOwnerNamedIsKept(t *testing.T) {
	wishes := map[string]func([]spec.DesignSpec) int{
		"in NAVY and gold":     func(l []spec.DesignSpec) int { return distinct(l, palette) },
		"use #0a6b4f":          func(l []spec.DesignSpec) int { return distinct(l, palette) },
		"no pink":              func(l []spec.DesignSpec) int { return distinct(l, palette) },
		"Dark, please":         func(l []spec.DesignSpec) int { return distinct(l, shade) },
		"set in Fraunces":      func(l []spec.DesignSpec) int { return distinct(l, fonts) },
		"a serif typeface":     func(l []spec.DesignSpec) int { return distinct(l, fonts) },
		"try the poster theme": func(l []spec.DesignSpec) int { return distinct(l, style) },
		"with a centred hero":  func(l []spec.DesignSpec) int { return distinct(l, layout) },
	}
	var phrases []string
	for phrase := range wishes {
		phrases = append(phrases, phrase)
	}
	slices.Sort(phrases)
	random, themes := rand.New(rand.NewPCG(1, 9)), starter.Themes()
	anyLook := func() spec.DesignSpec {
		look := lookOf(themes[random.IntN(len(themes))].Name)
		look.HeroLayout = []string{"", "split", "cover"}[random.IntN(3)]
		return look
	}
	for range 150 {
		said := []string{phrases[random.IntN(len(phrases))], phrases[random.IntN(len(phrases))]}
		brief := []spec.Brief{{Request: strings.Join(said, ". ")}, {Notes: said}, {Instructions: said[0], Edits: said[1:]}}[random.IntN(3)]
		suggested := []spec.DesignSpec{anyLook(), {Style: "no such theme"}, anyLook()}[:random.IntN(4)]
		looks := Offer(brief, spec.Design{DesignSpec: anyLook(), Directions: suggested}, true).Directions
		for _, phrase := range said {
			require.Equal(t, 1, wishes[phrase](looks), "%s: %+v", said, looks)
		}
		require.Equal(t, len(looks), distinct(looks, func(l spec.DesignSpec) spec.DesignSpec { return l }))
		if !slices.Contains(said, "with a centred hero") {
			require.Equal(t, 3, distinct(looks, layout), "%s: %+v", said, looks)
		}
	}
}

func TestABrandAndAModelsPaletteAreKept(t *testing.T) {
	design := spec.Design{DesignSpec: lookOf("garden")}
	looks := Offer(spec.Brief{Brand: &spec.Brand{Primary: "#2f5d43", HeadingFont: "Fraunces"}}, design, true).Directions
	assert.Equal(t, []int{1, 1, 3}, []int{distinct(looks, palette), distinct(looks, fonts), distinct(looks, style)})
	assert.Equal(t, spec.Font("Fraunces"), looks[1].Look.HeadingFont, "the build takes its fonts from here")
	assert.Equal(t, 1, distinct(Offer(spec.Brief{}, design, false).Directions, palette))
}

func TestTheChoiceOutlastsARevision(t *testing.T) {
	before := Offer(spec.Brief{}, spec.Design{DesignSpec: lookOf("garden")}, true)
	before.DesignSpec = before.Directions[2]
	revised := before.DesignSpec
	revised.HeroLayout = ""

	same := Offer(spec.Brief{Design: &before, Notes: []string{"Add an FAQ"}}, spec.Design{DesignSpec: revised}, true)
	assert.Equal(t, before.Directions, same.Directions)
	assert.Equal(t, 3, same.Chosen())

	revised.Palette.Primary = "#000080"
	navy := Offer(spec.Brief{Design: &before, Notes: []string{"Make it navy"}}, spec.Design{DesignSpec: revised}, true)
	assert.Equal(t, 1, navy.Chosen())
	assert.Equal(t, []string{"supper", "cover"}, []string{navy.DesignSpec.Style, navy.DesignSpec.HeroLayout})
	assert.Equal(t, 1, distinct(navy.Directions, palette))
}
