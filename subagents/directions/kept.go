package directions

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

// kept says which parts of the first look every direction shares.
// A word that was not meant so, as in "dark roast", costs only some variety, so no pattern here tries to tell.
type kept struct{ palette, shade, fonts, theme, layout bool }

var (
	aboutColour = regexp.MustCompile(`\b(?:colou?r(?:s|ed)?|palette|background|` + colour.Families + `)\b`)
	aboutShade  = regexp.MustCompile(`\b(?:dark(?:er)?|light(?:er)?|bright(?:er)?|moody|night mode)\b`)
	aboutFonts  = regexp.MustCompile(`\b(?:fonts?|typefaces?|typography|serifs?|lettering)\b`)
	aboutLayout = regexp.MustCompile(`\b(?:side ?bar|top ?bar|masthead|` +
		`(?:split|cent(?:re|ere)d|cover|full[- ](?:width|screen|bleed)) (?:hero|layout|header|headline|image|photo|picture))\b`)
)

// OwnersWords is all that the owner has said which may bear on the look.
func OwnersWords(brief spec.Brief) string {
	return strings.Join(slices.Concat([]string{brief.Request, brief.Instructions}, brief.Notes, brief.Edits), "\n")
}

func keptBy(brief spec.Brief) kept {
	words, brand := strings.ToLower(OwnersWords(brief)), cmp.Or(brief.Brand, &spec.Brand{})
	says := func(phrase string) bool {
		return regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToLower(phrase)) + `\b`).MatchString(words)
	}
	return kept{
		palette: brand.Primary+brand.Accent+brand.Background != "" || aboutColour.MatchString(words) || len(colour.Mentions(words)) > 0,
		shade:   aboutShade.MatchString(words),
		fonts: brand.HeadingFont+brand.BodyFont != "" || aboutFonts.MatchString(words) ||
			slices.ContainsFunc(spec.Fonts, func(font spec.Font) bool { return says(string(font)) }),
		theme: slices.ContainsFunc(starter.Themes(), func(theme starter.Theme) bool {
			return says(theme.Name+" theme") || says("theme to "+theme.Name) || says("theme: "+theme.Name)
		}),
		layout: aboutLayout.MatchString(words),
	}
}
