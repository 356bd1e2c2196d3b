package onpage

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/generatesite"
)

// These are hard to read at the size of running text.
var headingsOnly = []spec.Font{"Oswald", "Cormorant", "Playfair Display"}

// styling is a change of theme.
type styling struct {
	brief    spec.Brief
	from, to starter.Style
	touched  bool
}

func (v Version) style() starter.Style {
	style := starter.Style{Language: v.Source.Brief.Plan.UserLanguage}
	var name string
	if site := v.Source.Site; site != nil {
		name, style.Palette, style.Look, style.Language = site.Theme, site.Palette, *cmp.Or(site.Look, &spec.Look{}), site.Language
	} else if design := v.Source.Brief.Design; design != nil {
		name, style.Palette, style.Look = design.DesignSpec.Style, design.DesignSpec.Palette, design.DesignSpec.Look
	}
	style.Theme, _ = starter.ThemeNamed(cmp.Or(name, "studio"))
	style.Palette = cmp.Or(style.Palette, style.Theme.Palette)
	return style
}

func (v Version) styling() *styling {
	style, found := v.style().In(v.Files)
	if !found {
		return nil
	}
	return &styling{brief: v.Source.Brief, from: style, to: style}
}

func (v Version) choices() Choices {
	choices := Choices{Fonts: []Font{}}
	for _, font := range spec.Fonts {
		if name := string(font); !starter.HasOwnFonts(v.style().Language) {
			choices.Fonts = append(choices.Fonts, Font{name, starter.FontFile(name), starter.IsSerif(name), slices.Contains(headingsOnly, font)})
		}
	}
	for _, corners := range spec.AllCorners {
		choices.Corners = append(choices.Corners, Corners{string(corners), capital(string(corners)), starter.Radius(corners)})
	}
	for _, theme := range starter.Themes() {
		choices.Palettes = append(choices.Palettes, NamedPalette{capital(theme.Name), theme.Palette})
	}
	return choices
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (s *styling) theme() *Theme {
	if s == nil {
		return nil
	}
	return &Theme{new(s.to.Palette), string(s.to.Look.HeadingFont), string(s.to.Look.BodyFont), string(s.to.Look.Corners)}
}

func (s *styling) change(theme *Theme) (told string, err error) {
	if s == nil {
		return "", refuse("This app's code sets its own colours and fonts. Ask for the change in the chat.")
	} else if theme == nil {
		return "", refuse("A change of theme needs the theme.")
	}
	// A palette that differs only in letter case is the same one.
	if palette := theme.Palette; palette != nil && slices.EqualFunc(coloursOf(*palette), coloursOf(s.from.Palette), strings.EqualFold) {
		s.to.Palette = s.from.Palette
	} else if palette != nil {
		s.to.Palette = *palette
	}
	s.to.Look = over(s.to.Look, spec.Look{
		HeadingFont: spec.Font(theme.HeadingFont), BodyFont: spec.Font(theme.BodyFont), Corners: spec.Corners(theme.Corners),
	})
	if err := cmp.Or(s.to.Palette.Validate(), new(s.chosen()).Validate()); err != nil {
		return "", refuse("%s.", capital(err.Error()))
	}
	s.touched = true
	return "Changed the theme", nil
}

func coloursOf(p spec.Palette) []string {
	return []string{p.Primary, p.Secondary, p.Accent, p.Background, p.Foreground, p.Muted}
}

func over(look, top spec.Look) spec.Look {
	return spec.Look{
		HeadingFont: cmp.Or(top.HeadingFont, look.HeadingFont), BodyFont: cmp.Or(top.BodyFont, look.BodyFont),
		Corners: cmp.Or(top.Corners, look.Corners),
	}
}

func ifChanged[T comparable](from, to T) (none T) {
	if from == to {
		return none
	}
	return to
}

// chosen is the part of the look that has changed.
func (s *styling) chosen() spec.Look {
	from, to := s.from.Look, s.to.Look
	return spec.Look{
		HeadingFont: ifChanged(from.HeadingFont, to.HeadingFont), BodyFont: ifChanged(from.BodyFont, to.BodyFont),
		Corners: ifChanged(from.Corners, to.Corners),
	}
}

// finish changes a site's spec or an app's files, and the brief's design with it.
func (s *styling) finish(files spec.Tree, site *siteDraft, made *handedit.Edit) (_ spec.Tree, css string, _ error) {
	if s == nil || !s.touched {
		return files, "", nil
	}
	restyled, css, err := starter.Restyle(files, s.from, s.to)
	if err != nil {
		return nil, "", err
	}
	if s.brief.Design != nil {
		design := s.brief.Design.DesignSpec
		design.Palette, design.Look = s.to.Palette, over(design.Look, s.chosen())
		design.Typography = spec.Typography{Heading: string(s.to.Look.HeadingFont), Body: string(s.to.Look.BodyFont)}
		made.Design = &design
	}
	if site == nil {
		made.Files[starter.ThemePath] = restyled[starter.ThemePath] // It may be changed back.
		made.Packages, made.Outdated = starter.FontsOf(restyled), s.outdated()
		return restyled, css, nil
	}
	site.Palette = cmp.Or(ifChanged(s.from.Palette, s.to.Palette), site.Palette)
	if chosen := s.chosen(); chosen != (spec.Look{}) {
		site.Look = new(over(*cmp.Or(site.Look, &spec.Look{}), chosen))
	}
	return files, css, nil
}

// outdated lists the requirements that name a very colour or a font which the theme had, and has no more.
func (s *styling) outdated() []spec.Requirement {
	has := func(palette spec.Palette, value colour.RGB) bool {
		return slices.ContainsFunc(coloursOf(palette), func(own string) bool { return colour.Hex(own) == value })
	}
	return slices.DeleteFunc(slices.Clone(s.brief.Requirements), func(requirement spec.Requirement) bool {
		lostColour := func(named colour.Mention) bool {
			// Many palettes have these two by chance, and "white wine" asks for no look.
			isPlain := named.Name == "white" || named.Name == "black"
			return !isPlain && has(s.from.Palette, named.Value) && !has(s.to.Palette, named.Value)
		}
		lostFont := func(font spec.Font) bool {
			named := regexp.MustCompile(`\b` + regexp.QuoteMeta(string(font)) + `\b`).MatchString(requirement.Text)
			return named && font != s.to.Look.HeadingFont && font != s.to.Look.BodyFont
		}
		return !slices.ContainsFunc(colour.Mentions(requirement.Text), lostColour) &&
			!lostFont(s.from.Look.HeadingFont) && !lostFont(s.from.Look.BodyFont)
	})
}

// art redraws in the new palette the artwork that the version's page shows.
func (d *draft) art() (map[string]string, error) {
	if d.site == nil || d.site.Palette == d.Source.Site.Palette {
		return nil, nil
	}
	site := *d.Source.Site
	site.Palette = d.site.Palette
	files, err := generatesite.Generate(site, generatesite.Assets{})
	art := map[string]string{}
	for name, drawn := range files {
		if strings.HasPrefix(name, "public/art/") && d.Files[name] != nil {
			art[strings.TrimPrefix(name, "public")] = "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(drawn)
		}
	}
	return art, err
}
