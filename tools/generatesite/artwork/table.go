package artwork

import "github.com/eveable/eveable/internal/colour"

// table is a laid table from above.
func table(c *canvas) {
	c.at(c.focus, 500, 1, c.between(-18, -8), func() {
		c.rect(c.halo, -290, -700, 580, 1400, 0)
		c.line(c.wall, 7, "M-255-700V700M-232-700V700M255-700V700M232-700V700")
	})
	if c.solo {
		c.at(c.focus, 500, 1.15, c.between(0, 360), func() { dish(c, c.variant) })
		return
	}
	kind := c.variant
	for _, side := range []float64{-1, 1} {
		for x := 0.0; x < max(c.focus, c.width-c.focus)+250; x += 760 {
			kind++
			c.at(c.focus+side*(x+355), 500+side*350, 0.5, c.between(0, 360), func() { dish(c, kind) })
			c.at(c.focus+side*(x+375), 500-side*345, 1, c.between(0, 360), func() { sideBowl(c, kind) })
			if x > 0 {
				c.at(c.focus+side*x, 500-side*60, 0.85, c.between(0, 360), func() { dish(c, kind+2) })
			}
		}
	}
	c.at(c.focus, 500, 1, c.between(0, 360), func() { dish(c, c.variant) })
}

func plate(c *canvas, rim colour.RGB, radius float64) {
	c.faint(0.16, func() { c.circle(colour.Black, 0, 0, radius*1.05) })
	c.circle(rim, 0, 0, radius)
	c.circle(c.light, 0, 0, radius*0.8)
}

func sideBowl(c *canvas, kind int) {
	c.frond(c.green(1), 70, 70, 60, 50, 130, 4, 48)
	plate(c, c.ink(kind), 92)
	if kind%2 == 0 {
		c.at(0, 0, 1.1, 0, func() { lemon(c) })
		return
	}
	c.around(6, func(i int) { c.ellipse(c.natural([]colour.RGB{0x6f7a35, 0x3b2a35}[i%2]), 0, -40, 23, 17) })
}

func lemon(c *canvas) {
	c.circle(c.natural(0xf2c23a), 0, 0, 52)
	c.circle(c.light, 0, 0, 45)
	c.around(8, func(int) { c.path(c.natural(0xf7d968), "M0-6L-13-39Q0-44 13-39z") })
}

// dish is about 310 in radius.
func dish(c *canvas, kind int) {
	rim, tomato, gold := c.ink(kind), c.natural(0xd0452f), c.natural(0xecc273)
	plate(c, rim, 310)
	c.group(`stroke-dasharray="0 48.7"`, func() { c.ring(c.lighter(rim), 12, 0, 0, 279) })
	scatter := func(count int, radius float64, draw func(i int)) {
		for i := range count {
			x, y := polar(radius*(0.3+0.7*float64(i+1)/float64(count)), float64(i)*137.5)
			c.at(x, y, 1, c.between(0, 360), func() { draw(i) })
		}
	}
	herb := func(i int) { c.leaf(c.green(i), 0, 25, 0, 58, 0.6) }
	switch kind % 4 {
	case 0: // salad
		scatter(30, 150, func(i int) { c.leaf(c.green(i).Mix(0xa9cc6a, 0.3), 0, 65, 0, 140, 0.62) })
		scatter(13, 175, func(i int) {
			if i%3 == 0 {
				c.rect(c.light, -21, -21, 42, 42, 7)
				return
			}
			c.circle(tomato, 0, 0, 33)
			c.around(3, func(int) { c.ellipse(tomato.Mix(gold, 0.55), 0, -15, 10, 7) })
		})
	case 1: // soup
		c.circle(tomato.Mix(gold, 0.45), 0, 0, 228)
		c.line(c.light, 15, "M0 0a22 22 0 0 1 44 0a50 50 0 0 1-100 0a80 80 0 0 1 160 0a112 112 0 0 1-190 80")
		scatter(22, 195, func(int) { c.ellipse(c.darker(tomato), 0, 0, 4, 8) })
		scatter(4, 150, herb)
	case 2: // noodles
		c.circle(c.darker(gold), 0, 0, 185)
		scatter(34, 140, func(i int) {
			c.line(gold.Mix(c.light, 0.16*float64(i%3)), 13, "M-62 20a66 66 0 0 1 124 0M-44 26a47 47 0 0 1 88 0")
		})
		scatter(8, 55, func(int) { c.circle(tomato, 0, 0, 40) })
		scatter(3, 45, herb)
	default: // a flatbread, sliced
		c.circle(gold, 0, 0, 232)
		c.circle(tomato, 0, 0, 198)
		scatter(10, 155, func(int) { c.ellipse(c.light, 0, 0, 38, 30) })
		c.around(6, func(int) { c.line(c.darker(gold), 4, "M0 0V-230") })
		scatter(7, 165, herb)
	}
}
