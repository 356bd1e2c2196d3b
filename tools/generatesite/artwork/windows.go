package artwork

// windows is software at work: an editor, a chart and a list of checks, with bars in place of words.
func windows(c *canvas) {
	c.write(`<pattern id="dots" width="40" height="40" patternUnits="userSpaceOnUse">`)
	c.circle(c.halo, 20, 20, 3)
	c.write(`</pattern><rect width="%v" height="%v" fill="url(#dots)"/>`, c.width, height)

	contents := []func(*canvas){code, chart, checklist}
	window := func(x, y, scale float64, kind int) {
		c.at(c.focus+x, y, scale, 0, func() {
			c.faint(0.2, func() { c.rect(c.deep, -340, -240, 700, 540, 28) })
			c.rect(c.halo, -353, -273, 706, 546, 25)
			c.rect(c.pane(), -350, -270, 700, 540, 22)
			c.line(c.wall, 3, "M-349-205H349")
			for dot := range 3 {
				c.circle(c.ink(dot), -310+32*float64(dot), -238, 9)
			}
			contents[kind%len(contents)](c)
		})
	}
	switch {
	case c.solo:
		window(0, 500, 1.1, c.variant)
	case c.width >= float64(Wide):
		window(-760, 540, 0.95, c.variant+2)
		window(760, 540, 0.95, c.variant+1)
		window(0, 500, 1.4, c.variant)
	default:
		window(-45, 410, 1, c.variant)
		window(185, 710, 0.64, c.variant+1)
	}
}

func code(c *canvas) {
	for row, indent := range []float64{0, 1, 2, 2, 1, 2, 3, 3, 2, 1, 0} {
		x, y := -255+36*indent, -160+38*float64(row)
		if row == 5 {
			c.rect(c.pane().Mix(c.ink(0), 0.14), -350, y-19, 700, 38, 0)
		}
		c.line(c.wall, 10, "M-315 %vh14", y)
		for word := range 2 + c.random.IntN(3) {
			length, ink := c.between(30, 105), c.ink(row+word)
			if word%2 == 1 {
				ink = c.pane().Mix(c.pane().Opposite(), 0.35)
			}
			c.line(ink, 12, "M%v %vh%v", x, y, length)
			x += length + 26
		}
	}
}

func chart(c *canvas) {
	c.line(c.pane().Mix(c.pane().Opposite(), 0.6), 22, "M-295-150h130")
	c.line(c.wall, 3, "M-300-70H300M-300 25H300M-300 120H300M-300 215H300")
	previous := 0.0
	for bar := range 10 {
		x, level := -270+60*float64(bar), 50+20*float64(bar)+c.between(0, 55)
		c.rect(c.ink(2).Mix(c.pane(), 0.35), x-17, 215-level*0.7, 34, level*0.7, 6)
		if bar > 0 {
			c.line(c.ink(0), 8, "M%v %vL%v %v", x-60, 165-previous, x, 165-level)
		}
		previous = level
	}
	c.circle(c.ink(0), 270, 165-previous, 15)
}

func checklist(c *canvas) {
	for row := range 5 {
		y, ink := -145+86*float64(row), c.ink(row/4)
		c.circle(ink, -285, y, 22)
		c.line(c.pane(), 6, "M-295 %vl7 8 13-15", y)
		c.line(c.pane().Mix(c.pane().Opposite(), 0.5), 12, "M-235 %vh%v", y-12, c.between(130, 290))
		c.line(c.wall, 10, "M-235 %vh%v", y+15, c.between(90, 200))
		c.rect(c.pane().Mix(ink, 0.25), 205, y-16, 100, 32, 16)
	}
}
