package brand

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

var (
	aboutColours = regexp.MustCompile(`(?i)\b(?:colou?rs?|palette|(?:dark|light) (?:theme|mode|background)|darker|lighter)\b|#[0-9a-f]{6}\b`)
	aboutFonts   = regexp.MustCompile(`(?i)\b(?:fonts?|typefaces?|serif)\b`)
	// These ask for the kit, and not for something else.
	ourOwn = regexp.MustCompile(`(?i)\b(?:our|my|brand|company|house)(?: brand| own| usual)? (?:colou?rs?|palette|fonts?)` +
		`(?: and (?:colou?rs?|fonts?))?`)
	// A request may well speak of olives, salmon or Mr Brown.
	leadsToColour = regexp.MustCompile(`(?i)\b(?:in|make it) (?:a |deep |dark |light |pale |warm |soft )*$`)
)

// Hold gives a design the brand's colours and fonts, but for those of which the owner has spoken.
func Hold(brief spec.Brief, design *spec.DesignSpec) {
	kit := brief.Brand
	if kit == nil {
		return
	}
	notes := strings.Join(brief.Notes, "\n")
	words := ourOwn.ReplaceAllString(brief.Request+"\n"+notes, "")
	namesColour := slices.ContainsFunc(colour.Mentions(words), func(m colour.Mention) bool { return leadsToColour.MatchString(m.Before) })
	if !namesColour && !aboutColours.MatchString(words) && len(colour.Mentions(notes)) == 0 {
		paint(*kit, &design.Palette)
	}
	if !aboutFonts.MatchString(words) {
		look, fonts := &design.Look, &design.Typography
		look.HeadingFont, look.BodyFont = cmp.Or(spec.Font(kit.HeadingFont), look.HeadingFont), cmp.Or(spec.Font(kit.BodyFont), look.BodyFont)
		fonts.Heading, fonts.Body = cmp.Or(kit.HeadingFont, fonts.Heading), cmp.Or(kit.BodyFont, fonts.Body)
	}
}

func paint(kit spec.Brand, palette *spec.Palette) {
	palette.Accent = cmp.Or(kit.Accent, palette.Accent)
	if kit.Background != "" {
		page := colour.Hex(kit.Background)
		palette.Background, palette.Muted = kit.Background, page.Mix(page.Opposite(), 0.05).String()
		palette.Foreground = page.Mix(page.Opposite(), 0.9).String()
	}
	if kit.Primary != "" {
		palette.Primary, palette.Secondary = kit.Primary, colour.Hex(kit.Primary).Mix(colour.Hex(palette.Background), 0.55).String()
	}
}
