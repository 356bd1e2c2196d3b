package starter

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

// ThemePath is where an app keeps the result of Theme.CSS.
const ThemePath = "app/theme.css"

// Theme is a type pairing and a manner. It takes any palette; Dark and Palette say what it was drawn for.
type Theme struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	HeadingFont string       `json:"headingFont"`
	BodyFont    string       `json:"bodyFont"`
	Dark        bool         `json:"dark"`
	Palette     spec.Palette `json:"palette"`

	serif                 bool // of the headings
	monoFont              string
	radius, controlRadius string
}

// manner is how a theme sets an app's titles and lifts its cards.
type manner struct {
	weight          int
	scale, tracking float64
	capitals        bool
	shadow          string
}

const (
	flat = "0 0 #0000"
	soft = "0 1px 2px #0000000a, 0 6px 20px -8px #00000014"
)

var manners = map[string]manner{
	"garden":   {weight: 560, scale: 1.04, tracking: -0.02, shadow: soft},
	"clear":    {weight: 750, scale: 0.96, tracking: -0.03, shadow: soft},
	"counsel":  {weight: 480, scale: 1.14, tracking: -0.02, shadow: flat},
	"terminal": {weight: 600, scale: 1, tracking: -0.035, shadow: "inset 0 1px #ffffff0d"},
	"ceremony": {weight: 560, scale: 1.22, tracking: -0.01, shadow: flat},
	"poster":   {weight: 600, scale: 1.12, tracking: 0.005, capitals: true, shadow: flat},
	"playful":  {weight: 800, scale: 1.04, tracking: -0.03, shadow: "0 0 0 1px var(--foreground), 4px 4px 0 1px var(--foreground)"},
	"supper":   {weight: 480, scale: 1.04, tracking: -0.005, shadow: flat},
	"studio":   {weight: 620, scale: 1, tracking: -0.04, shadow: "0 1px 2px #0000000a"},
}

func (m manner) css(script string) string {
	leading, letterCase := 1.12, "none"
	if m.capitals {
		letterCase = "uppercase"
	}
	// Joined and square scripts take no tracking, and need more room between lines.
	if !slices.Contains([]string{"Latn", "Cyrl", "Grek", "Zzzz"}, script) {
		m.scale, m.tracking, leading = 0.95, 0, 1.4
	}
	return fmt.Sprintf("  --display-weight: %d;\n  --display-scale: %g;\n  --display-tracking: %gem;\n  --display-leading: %g;\n"+
		"  --display-case: %s;\n  --raised-shadow: %s;\n", m.weight, m.scale, m.tracking, leading, letterCase, m.shadow)
}

func paletteOf(primary, secondary, accent, background, foreground, muted string) spec.Palette {
	return spec.Palette{
		Primary: primary, Secondary: secondary, Accent: accent, Background: background, Foreground: foreground, Muted: muted,
	}
}

var themes = []Theme{
	{
		Name: "garden", Description: "Warm and organic, with arched pictures. Shops, cafés, bakeries, farms, wellness.",
		HeadingFont: "Fraunces", BodyFont: "DM Sans", serif: true, radius: "1.25rem", controlRadius: "1.5rem",
		Palette: paletteOf("#2f5d43", "#9db88f", "#d9824f", "#faf6ee", "#1f2a22", "#f0ebdd"),
	},
	{
		Name: "clear", Description: "Bright, rounded and reassuring. Clinics, dentists, trades, local services, products.",
		HeadingFont: "Plus Jakarta Sans", BodyFont: "Plus Jakarta Sans", radius: "1rem", controlRadius: "0.7rem",
		Palette: paletteOf("#0e6e7e", "#8fd0d3", "#f4b860", "#fbfdfd", "#12282e", "#edf6f6"),
	},
	{
		Name: "counsel", Description: "Editorial and sober, with fine rules and square corners. Law, finance, consultants, writers.",
		HeadingFont: "Newsreader", BodyFont: "Inter", serif: true, radius: "0.125rem", controlRadius: "0.125rem",
		Palette: paletteOf("#1c3150", "#7f93ad", "#b8935a", "#faf8f4", "#171d28", "#f0ece4"),
	},
	{
		Name: "terminal", Description: "Dark and precise, with a grid and monospaced labels. Developer tools, software, data.",
		HeadingFont: "Space Grotesk", BodyFont: "Inter", monoFont: "JetBrains Mono", Dark: true,
		radius: "0.75rem", controlRadius: "0.5rem",
		Palette: paletteOf("#5eead4", "#818cf8", "#fbbf24", "#0a0e14", "#e8edf4", "#0f151e"),
	},
	{
		Name: "ceremony", Description: "Delicate, centred and airy. Weddings, florists, beauty, jewellery.",
		HeadingFont: "Cormorant", BodyFont: "Jost", serif: true, radius: "0.25rem", controlRadius: "0rem",
		Palette: paletteOf("#8a4b55", "#9aa98c", "#e3b3a4", "#fdf9f5", "#33282a", "#f7eee8"),
	},
	{
		Name: "poster", Description: "Dark and loud, with tall capitals and hard edges. Gyms, bands, barbers, festivals, garages.",
		HeadingFont: "Oswald", BodyFont: "Inter", Dark: true, radius: "0rem", controlRadius: "0rem",
		Palette: paletteOf("#d8f534", "#5c6670", "#ff5a36", "#0f0f10", "#f5f5f2", "#171719"),
	},
	{
		Name: "playful", Description: "Cheerful, with thick outlines and stickers. Children, pets, sweets, clubs, community events.",
		HeadingFont: "Bricolage Grotesque", BodyFont: "Nunito", radius: "1.25rem", controlRadius: "0.9rem",
		Palette: paletteOf("#5b3cc4", "#ff8fa3", "#ffc93c", "#fffaf0", "#241b3d", "#fff0d4"),
	},
	{
		Name: "supper", Description: "Dark and candlelit, with framed pictures. Restaurants, bars, hotels, luxury.",
		HeadingFont: "Playfair Display", BodyFont: "Jost", serif: true, Dark: true, radius: "0.25rem", controlRadius: "0.125rem",
		Palette: paletteOf("#d9ae62", "#3f6f62", "#b5533c", "#15110e", "#f4ecdf", "#1d1814"),
	},
	{
		Name: "studio", Description: "Minimal, with large tight type and much space. Portfolios, architects, agencies, makers, tools.",
		HeadingFont: "Inter", BodyFont: "Inter", radius: "0.5rem", controlRadius: "0.5rem",
		Palette: paletteOf("#1f3fd1", "#b9c0cf", "#f2582c", "#fafaf8", "#131316", "#f0f0ec"),
	},
}

// Themes lists the themes.
func Themes() []Theme { return slices.Clone(themes) }

// ThemeNamed finds a theme, in any letter case.
func ThemeNamed(name string) (Theme, bool) {
	for _, theme := range themes {
		if strings.EqualFold(theme.Name, strings.TrimSpace(name)) {
			return theme, true
		}
	}
	return Theme{}, false
}

// CSS is the theme's font imports and custom properties, with text colours that meet WCAG AA on the palette.
// The language, a BCP 47 tag or empty, picks fonts for its script.
func (t Theme) CSS(palette spec.Palette, lang string) ([]byte, error) {
	if err := palette.Validate(); err != nil {
		return nil, err
	}
	heading, body, generic := t.HeadingFont, t.BodyFont, "system-ui, sans-serif"
	if t.serif {
		generic = "serif"
	}
	script, _ := language.Make(lang).Script()
	if script.String() == "Jpan" && t.serif {
		// Japanese fonts are too large to ship, and every system has one of these.
		generic = `"Hiragino Mincho ProN", "Yu Mincho", "Noto Serif CJK JP", serif`
	}
	if HasOwnFonts(lang) {
		// One family for both, since each weighs as much as three Latin ones.
		arabic := "Noto Sans Arabic"
		if t.serif {
			arabic = "Noto Naskh Arabic"
		}
		heading, body = arabic, arabic
	}

	var css strings.Builder
	for _, family := range slices.Compact([]string{heading, body, t.monoFont}) {
		if family != "" {
			fmt.Fprintf(&css, "@import \"%s%s/index.css\";\n", fontScope, FontFile(family))
		}
	}
	scheme := "light"
	if colour.Hex(palette.Background).Dark() {
		scheme = "dark"
	}
	fmt.Fprintf(&css, "\n:root {\n  color-scheme: %s;\n", scheme)
	fmt.Fprintf(&css, "  --heading-font: \"%s Variable\", %s;\n", heading, generic)
	fmt.Fprintf(&css, "  --body-font: \"%s Variable\", system-ui, sans-serif;\n", body)
	if t.monoFont != "" {
		fmt.Fprintf(&css, "  --mono-font: \"%s Variable\", ui-monospace, monospace;\n", t.monoFont)
	}
	fmt.Fprintf(&css, "  --radius: %s;\n  --control-radius: %s;\n", t.radius, t.controlRadius)
	css.WriteString(manners[t.Name].css(script.String()))
	for _, token := range colourTokens(palette) {
		fmt.Fprintf(&css, "  --%s: %s;\n", token.name, token.value)
	}
	css.WriteString("}\n")
	return []byte(css.String()), nil
}
