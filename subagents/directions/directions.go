// Package directions turns a design into three looks that differ clearly, each of which keeps what the owner named.
package directions

import (
	"cmp"
	"slices"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

const offered = 3

// companions are the themes that suit the same trades as a theme, and yet look unlike it.
var companions = map[string][]string{
	"garden":   {"counsel", "supper"},
	"clear":    {"studio", "garden"},
	"counsel":  {"studio", "supper"},
	"terminal": {"studio", "poster"},
	"ceremony": {"studio", "supper"},
	"poster":   {"studio", "terminal"},
	"playful":  {"clear", "garden"},
	"supper":   {"garden", "poster"},
	"studio":   {"counsel", "terminal"},
}

var (
	shells = []string{"topbar", "sidebar", "editorial"}
	tones  = []string{"plain", "brand", "dark"}
)

// Offer gives a design its directions, of which its own look is the first and the chosen one.
// The directions that it comes with are suggestions. The brief's design, if any, is the one that it revises.
// newColours lets a direction that nobody suggested have another palette, for a caller who knows that the owner named no colour.
func Offer(brief spec.Brief, design spec.Design, newColours bool) spec.Design {
	o := offer{first: design.DesignSpec, kept: keptBy(brief)}
	o.isApp = brief.Plan.Kind == spec.KindApp || design.InformationArchitecture.SiteMode == "multi_page"
	before := *cmp.Or(brief.Design, &spec.Design{})
	if o.isApp {
		o.first.HeroLayout = ""
	} else {
		o.first.HeroLayout = cmp.Or(o.first.HeroLayout, before.DesignSpec.HeroLayout, spec.SiteLayouts[spec.SectionHero][0])
	}
	suggested := design.Directions
	if len(suggested) == 0 && o.first == before.DesignSpec {
		suggested = slices.DeleteFunc(slices.Clone(before.Directions), func(look spec.DesignSpec) bool { return look == o.first })
	}
	o.looks = []spec.DesignSpec{o.first}
	for _, look := range slices.Concat(suggested, o.derived(newColours)) {
		o.add(look)
	}
	design.DesignSpec, design.Directions = o.first, o.looks
	// A revision that changes no look leaves each in its place.
	isNew := func(look spec.DesignSpec) bool { return !slices.Contains(before.Directions, look) }
	if len(o.looks) == len(before.Directions) && !slices.ContainsFunc(o.looks, isNew) {
		design.Directions = before.Directions
	}
	return design
}

type offer struct {
	first spec.DesignSpec
	isApp bool
	kept  kept
	looks []spec.DesignSpec
	// themes are those that the looks were drawn from, whichever they then had to keep.
	themes []string
}

func isDark(palette spec.Palette) bool { return colour.Hex(palette.Background).Dark() }

// derived lists a look for every other theme, the most suitable first.
func (o *offer) derived(newColours bool) (looks []spec.DesignSpec) {
	names := slices.Clone(companions[o.first.Style])
	for _, theme := range starter.Themes() {
		names = append(names, theme.Name)
	}
	for _, name := range names {
		theme, _ := starter.ThemeNamed(name)
		switch {
		case !newColours || o.kept.palette:
			looks = append(looks, spec.DesignSpec{Style: name, Palette: o.first.Palette})
		case !o.kept.shade || theme.Dark == isDark(o.first.Palette):
			looks = append(looks, spec.DesignSpec{Style: name, Palette: theme.Palette})
		}
	}
	return looks
}

// add takes a look in if there is room, and if its theme is known and new.
func (o *offer) add(look spec.DesignSpec) {
	theme, known := starter.ThemeNamed(look.Style)
	isTaken := slices.Contains(o.themes, theme.Name) || theme.Name == o.first.Style && !o.kept.theme
	if len(o.looks) == offered || !known || isTaken {
		return
	}
	o.themes = append(o.themes, theme.Name)
	if o.kept.theme {
		theme, _ = starter.ThemeNamed(o.first.Style)
	}
	if o.kept.palette || o.kept.shade && isDark(look.Palette) != isDark(o.first.Palette) {
		look.Palette = o.first.Palette
	}
	look.Look = o.first.Look
	if o.kept.fonts && theme.Name != o.first.Style {
		look.Look.HeadingFont, look.Look.BodyFont = spec.Font(o.first.Typography.Heading), spec.Font(o.first.Typography.Body)
	}
	theme = theme.With(&look.Look)
	look.Style, look.Typography = theme.Name, spec.Typography{Heading: theme.HeadingFont, Body: theme.BodyFont}
	look = o.arranged(look)
	if !slices.Contains(o.looks, look) {
		o.looks = append(o.looks, look)
	}
}

// arranged gives a look a layout that no other has, unless the owner named one.
func (o *offer) arranged(look spec.DesignSpec) spec.DesignSpec {
	unused := func(wanted string, all []string, of func(spec.DesignSpec) string) string {
		free := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
			return slices.ContainsFunc(o.looks, func(other spec.DesignSpec) bool { return cmp.Or(of(other), all[0]) == name })
		})
		return free[max(0, slices.Index(free, wanted))]
	}
	switch {
	case o.kept.layout:
		look.HeroLayout, look.Shell, look.ShellTone = o.first.HeroLayout, o.first.Shell, o.first.ShellTone
	case o.isApp:
		look.HeroLayout, look.Shell = "", unused(look.Shell, shells, func(l spec.DesignSpec) string { return l.Shell })
		look.ShellTone = cmp.Or(look.ShellTone, unused("", tones, func(l spec.DesignSpec) string { return l.ShellTone }))
		if o.kept.shade {
			look.ShellTone = o.first.ShellTone
		}
	default:
		look.Shell, look.ShellTone = "", ""
		look.HeroLayout = unused(look.HeroLayout, spec.SiteLayouts[spec.SectionHero], func(l spec.DesignSpec) string { return l.HeroLayout })
	}
	return look
}
