package artwork

import (
	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

// A subject needs this much contrast with the wall behind it to keep its outline.
const subjectContrast = 1.25

// inks are the colours of one picture.
type inks struct {
	primary, secondary, accent colour.RGB
	light, deep                colour.RGB
	wall, halo, floor          colour.RGB // the ground, the shape behind the subject, what it stands on
	night                      bool
	subjects                   []colour.RGB
}

func inksFor(palette spec.Palette, variant int) inks {
	page := colour.Hex(palette.Background)
	k := inks{
		primary: colour.Hex(palette.Primary), secondary: colour.Hex(palette.Secondary), accent: colour.Hex(palette.Accent),
		night: page.Dark(),
	}
	tint := []colour.RGB{k.secondary, k.accent, k.primary}[variant%3]
	if k.night {
		k.light = colour.Hex(palette.Foreground).Readable(17, colour.Black)
		k.deep = page.Readable(17, colour.White)
		k.wall = towards(k.deep, tint, 1.4)
		k.halo, k.floor = towards(k.deep, tint, 2), k.wall.Mix(k.deep, 0.5)
	} else {
		k.light = page.Readable(19.5, colour.Black)
		k.deep = k.primary.Mix(colour.Hex(palette.Foreground), 0.55).Readable(11, colour.White)
		k.wall = towards(k.light, tint, 1.42)
		k.halo, k.floor = k.wall.Mix(k.light, 0.55), k.wall.Mix(tint, 0.4).Mix(k.deep, 0.06)
	}
	for _, ink := range []colour.RGB{k.primary, k.accent, k.secondary} {
		k.subjects = append(k.subjects, ink.Readable(subjectContrast, k.wall, k.halo))
	}
	return k
}

// towards mixes tint into base until the two differ by ratio, so that pale and strong tints weigh the same.
func towards(base, tint colour.RGB, ratio float64) colour.RGB {
	const steps, mostSteps = 20, 12
	for step := range mostSteps {
		if mixed := base.Mix(tint, float64(step)/steps); mixed.Contrast(base) >= ratio {
			return mixed
		}
	}
	return base.Mix(tint, float64(mostSteps)/steps)
}

// ink cycles through the palette's colours, each clear against the wall.
func (k inks) ink(i int) colour.RGB { return k.subjects[i%len(k.subjects)] }

// natural leans a thing's real colour towards the palette.
func (k inks) natural(actual colour.RGB) colour.RGB { return actual.Mix(k.primary, 0.1) }

// green cycles through shades of foliage.
func (k inks) green(i int) colour.RGB {
	shade := []colour.RGB{0x2f6a48, 0x558c5a, 0x1f4f3c}[i%3].Mix(k.secondary, 0.16)
	if k.night {
		return shade.Mix(0xb7dba8, 0.3)
	}
	return shade
}

func (k inks) darker(c colour.RGB) colour.RGB  { return c.Mix(k.deep, 0.25) }
func (k inks) lighter(c colour.RGB) colour.RGB { return c.Mix(k.light, 0.4) }

// figure is for thin dark lines, which must be light at night.
func (k inks) figure() colour.RGB {
	if k.night {
		return k.light
	}
	return k.deep
}

// pane is the colour of a window on a screen.
func (k inks) pane() colour.RGB {
	if k.night {
		return k.deep
	}
	return k.light
}
