package offline

import (
	"slices"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

const (
	nearBlack colour.RGB = 0x0d0e11
	nearWhite colour.RGB = 0xfdfdfe
	// On a dark page the main colour needs this much contrast to look lit.
	glowContrast = 5
	// A colour this close to white or to black is meant for the page itself.
	groundContrast = 1.25
)

func (t tint) isNear(ground colour.RGB) bool {
	return t.role == "" && t.value.Contrast(ground) < groundContrast
}

// recolour applies the wishes to a palette, and leaves alone what they do not touch.
func (l *look) recolour(p spec.Palette) spec.Palette {
	was, primary := colour.Hex(p.Background), colour.Hex(p.Primary)
	dark := l.dark || was.Dark() && !l.light
	onPaper := !l.dark && slices.ContainsFunc(l.wanted, func(t tint) bool { return t.isNear(colour.White) })
	var grounds, hues, accents []colour.RGB
	for _, t := range l.wanted {
		switch {
		case t.role == "background", onPaper && t.isNear(colour.White), !onPaper && !l.light && t.isNear(colour.Black):
			grounds, dark = append(grounds, t.value), t.value.Dark()
		case t.role == "accent" || t.role == "highlight":
			accents = append(accents, t.value)
		case t.role != "":
			hues = slices.Insert(hues, 0, t.value)
		default:
			hues = append(hues, t.value)
		}
	}
	if hues == nil && (dark || grounds != nil) { // "Black with red accents" names the only colour there is.
		hues = accents
	}
	if hues != nil {
		primary, accents = hues[0], append(accents, hues[1:]...)
		p.Secondary = primary.Mix(plainGround(dark), 0.55).String()
	}
	for i, slot := range []*string{&p.Accent, &p.Secondary}[:min(2, len(accents))] {
		*slot = accents[i].String()
	}
	isExact := slices.ContainsFunc(colour.Mentions(l.given), func(m colour.Mention) bool { return m.Value == primary })
	if !isExact && dark && (hues != nil || !was.Dark()) {
		primary = lit(primary)
	} else if !isExact && was.Dark() && !dark && hues == nil {
		primary = primary.Readable(glowContrast, nearWhite)
	}
	p.Primary = primary.String()
	if grounds != nil || dark != was.Dark() || l.notBeige || hues != nil {
		ground, trace := append(grounds, plainGround(dark))[0], primary
		if l.notBeige {
			trace = nearBlack
		}
		p.Background, p.Muted = ground.String(), ground.Mix(trace, 0.06).String()
		p.Foreground = plainGround(!dark).Mix(primary, 0.1).String()
	}
	return p
}

// lit brightens a colour for a dark page. Scaling it first keeps the richness that mixing in white would lose.
func lit(c colour.RGB) colour.RGB {
	const step, brightest = 1.03, 255
	red, green, blue := c.Bytes()
	for scale := step; c.Contrast(nearBlack) < glowContrast && float64(max(red, green, blue, 1))*scale < brightest; scale *= step {
		c = colour.RGB(float64(red)*scale)<<16 | colour.RGB(float64(green)*scale)<<8 | colour.RGB(float64(blue)*scale)
	}
	return c.Readable(glowContrast, nearBlack)
}

func plainGround(dark bool) colour.RGB {
	if dark {
		return nearBlack
	}
	return nearWhite
}
