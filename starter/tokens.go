package starter

import (
	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

const (
	// A mid-tone page leaves no room for tinted bands and a second text colour, so it moves until it has this much.
	pageContrast = 12
	bodyContrast = 9
	// A little above AA, so that small text is comfortable and rounding in a checker cannot fail it.
	textContrast = colour.TextContrast + 0.3
	// Palettes use "muted" both for a quiet surface and for quiet text. Below this contrast it is a surface.
	mutedSurfaceContrast = 1.25
)

type token struct {
	name  string
	value colour.RGB
}

// colourTokens derives an interface's colours from a valid palette.
func colourTokens(palette spec.Palette) []token {
	background := colour.Hex(palette.Background)
	background = background.Readable(pageContrast, background.Opposite())
	ink, brand := colour.Hex(palette.Foreground).Readable(bodyContrast, background), colour.Hex(palette.Primary)

	card, band, danger := background.Mix(colour.White, 0.7), background.Mix(brand, 0.07), colour.RGB(0xc0262d)
	inverse := brand.Readable(bodyContrast, colour.White)
	if background.Dark() {
		card, band, danger = background.Mix(ink, 0.065), background.Mix(ink, 0.035), 0xff8a80
		inverse = background.Mix(ink, 0.05).Mix(brand, 0.025).Readable(bodyContrast, colour.White)
	}
	quiet := colour.Hex(palette.Muted)
	if quiet.Contrast(background) < mutedSurfaceContrast {
		band = quiet
	}
	if quiet.Contrast(background) < colour.ControlContrast {
		quiet = ink.Mix(background, 0.3)
	}

	grounds := []colour.RGB{background, card, band}
	primary := brand.Readable(textContrast, grounds...)
	secondary, accent := colour.Hex(palette.Secondary), colour.Hex(palette.Accent)
	danger = danger.Readable(textContrast, grounds...)
	highlight := accent
	if background.Dark() {
		highlight = brand
	}
	textOn := func(fill colour.RGB) colour.RGB {
		if fill.Dark() == background.Dark() {
			return ink.Readable(textContrast, fill)
		}
		return card.Readable(textContrast, fill)
	}
	return []token{
		{"background", background},
		{"foreground", ink.Readable(bodyContrast, grounds...)},
		{"card", card},
		{"muted", band},
		{"muted-foreground", quiet.Readable(textContrast+0.7, grounds...)},
		{"border", background.Mix(ink, 0.15)},
		{"input", background.Mix(ink, 0.3).Readable(colour.ControlContrast, grounds...)},
		{"ring", primary},
		{"primary", primary},
		{"primary-foreground", textOn(primary)},
		{"secondary", secondary},
		{"secondary-foreground", textOn(secondary)},
		{"accent", accent},
		{"accent-foreground", textOn(accent)},
		{"destructive", danger},
		{"destructive-foreground", textOn(danger)},
		{"inverse", inverse},
		{"inverse-foreground", textOn(inverse)},
		{"inverse-primary", highlight.Readable(textContrast+1.2, inverse)},
		{"inverse-muted", textOn(inverse).Mix(inverse, 0.2).Readable(textContrast, inverse)},
	}
}
