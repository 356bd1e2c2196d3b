package spec

import (
	"fmt"
	"slices"

	"github.com/invopop/jsonschema"
)

// Look is where a project departs from its theme. What is empty is the theme's own.
type Look struct {
	HeadingFont Font    `json:"headingFont,omitempty"`
	BodyFont    Font    `json:"bodyFont,omitempty"`
	Corners     Corners `json:"corners,omitempty"`
}

// Font names a family that the toolchain has.
type Font string

// Fonts are the families on offer.
var Fonts = []Font{
	"Inter", "DM Sans", "Plus Jakarta Sans", "Jost", "Nunito", "Space Grotesk", "Bricolage Grotesque", "Oswald",
	"Fraunces", "Newsreader", "Playfair Display", "Cormorant",
}

// Corners names a degree of rounding.
type Corners string

// AllCorners go from the sharpest to the roundest.
var AllCorners = []Corners{"square", "slight", "soft", "round"}

// JSONSchema lists the fonts.
func (Font) JSONSchema() *jsonschema.Schema { return oneOf(Fonts) }

// JSONSchema lists the corners.
func (Corners) JSONSchema() *jsonschema.Schema { return oneOf(AllCorners) }

// Validate names the first choice that is not on offer. A nil look is valid.
func (l *Look) Validate() error {
	if l == nil {
		return nil
	}
	for _, font := range []Font{l.HeadingFont, l.BodyFont} {
		if font != "" && !slices.Contains(Fonts, font) {
			return fmt.Errorf("there is no font %.60q, only %q", font, Fonts)
		}
	}
	if l.Corners != "" && !slices.Contains(AllCorners, l.Corners) {
		return fmt.Errorf("corners are one of %q, not %.60q", AllCorners, l.Corners)
	}
	return nil
}
