package artwork

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/eveable/eveable/internal/colour"
)

// canvas writes SVG. Angles are degrees, clockwise from straight up.
type canvas struct {
	inks
	svg          bytes.Buffer
	width, focus float64 // focus is the x of the main subject
	variant      int
	solo         bool
	random       *rand.Rand
	clips        int
	stamps       map[string]int
}

// write is Fprintf with numbers cut to the precision that a picture needs.
func (c *canvas) write(format string, values ...any) {
	for i, value := range values {
		if number, ok := value.(float64); ok {
			values[i] = math.Round(number*100) / 100
		}
	}
	fmt.Fprintf(&c.svg, format, values...)
}

func (c *canvas) path(fill colour.RGB, outline string, values ...any) {
	c.write(`<path fill="`+fill.String()+`" d="`+outline+`"/>`, values...)
}

func (c *canvas) line(stroke colour.RGB, width float64, outline string, values ...any) {
	c.write(`<path fill="none" stroke="%v" stroke-width="%v" d="`, stroke, width)
	c.write(outline+`"/>`, values...)
}

func (c *canvas) rect(fill colour.RGB, x, y, width, height, radius float64) {
	c.write(`<rect fill="%v" x="%v" y="%v" width="%v" height="%v" rx="%v"/>`, fill, x, y, width, height, radius)
}

func (c *canvas) circle(fill colour.RGB, x, y, radius float64) {
	c.write(`<circle fill="%v" cx="%v" cy="%v" r="%v"/>`, fill, x, y, radius)
}

func (c *canvas) ring(stroke colour.RGB, width, x, y, radius float64) {
	c.write(`<circle fill="none" stroke="%v" stroke-width="%v" cx="%v" cy="%v" r="%v"/>`, stroke, width, x, y, radius)
}

func (c *canvas) ellipse(fill colour.RGB, x, y, across, down float64) {
	c.write(`<ellipse fill="%v" cx="%v" cy="%v" rx="%v" ry="%v"/>`, fill, x, y, across, down)
}

// arch stands on (x, y).
func (c *canvas) arch(fill colour.RGB, x, y, width, tall float64) {
	c.path(fill, "M%v %vv%va1 1 0 0 1 %v 0V%vz", x-width/2, y, width/2-tall, width, y)
}

func (c *canvas) group(attributes string, draw func()) {
	c.write("<g %v>", attributes)
	draw()
	c.write("</g>")
}

// at draws with the origin moved, scaled and turned.
func (c *canvas) at(x, y, scale, angle float64, draw func()) {
	c.write(`<g transform="translate(%v %v)scale(%v)rotate(%v)">`, x, y, scale, angle)
	draw()
	c.write("</g>")
}

// stamp is at for something that recurs: it is drawn once under its name, and placed by reference.
func (c *canvas) stamp(name string, x, y, scale, angle float64, draw func()) {
	if c.stamps[name] == 0 {
		c.stamps[name] = len(c.stamps) + 1
		c.write(`<defs><g id="s%v">`, c.stamps[name])
		draw()
		c.write("</g></defs>")
	}
	c.write(`<use href="#s%v" transform="translate(%v %v)scale(%v)rotate(%v)"/>`, c.stamps[name], x, y, scale, angle)
}

func (c *canvas) faint(opacity float64, draw func()) {
	c.group(fmt.Sprintf(`opacity="%v"`, opacity), draw)
}

// inside shows only what falls within outline.
func (c *canvas) inside(outline string, draw func()) {
	c.clips++
	c.write(`<clipPath id="c%v"><path d="%v"/></clipPath>`, c.clips, outline)
	c.group(fmt.Sprintf(`clip-path="url(#c%d)"`, c.clips), draw)
}

// solid fills an outline that is centred on x = 0, adds any decoration within it, and shades its right side.
func (c *canvas) solid(fill colour.RGB, outline string, shadeFrom float64, decorate func()) {
	c.path(fill, outline)
	c.inside(outline, func() {
		if decorate != nil {
			decorate()
		}
		c.faint(0.11, func() { c.rect(colour.Black, shadeFrom, -height, height, 2*height, 0) })
	})
}

// around draws count times, turning about the origin.
func (c *canvas) around(count int, draw func(i int)) {
	for i := range count {
		c.at(0, 0, 1, float64(i)*360/float64(count), func() { draw(i) })
	}
}

func (c *canvas) between(low, high float64) float64 { return low + c.random.Float64()*(high-low) }

// polar is the point at distance along angle.
func polar(distance, angle float64) (x, y float64) {
	sin, cos := math.Sincos(angle * math.Pi / 180)
	return distance * sin, -distance * cos
}
