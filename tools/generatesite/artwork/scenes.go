package artwork

import (
	"fmt"
	"math"

	"github.com/eveable/eveable/internal/colour"
)

func sky(c *canvas, sunY float64) {
	x := c.focus + []float64{130, -170, 30}[c.variant%3]
	c.circle(c.halo, x, sunY, 270)
	c.circle(c.ink(1), x, sunY, 150)
	c.faint(0.7, func() {
		for x := c.between(40, 160); x < c.width; x += c.between(520, 700) {
			c.line(c.light, 34, "M%v %vh150m-95 30h170", x, c.between(120, 300))
		}
	})
}

func landscape(c *canvas) {
	sky(c, 370)
	const ridges = 5
	for ridge := range ridges {
		depth := float64(ridge+1) / ridges
		fill := c.wall.Mix(c.primary, 0.1+0.8*depth)
		if c.night {
			fill = c.halo.Mix(c.deep, depth*0.85)
		}
		phase, length := c.between(0, 7), c.between(170, 260)
		top := func(x float64) float64 {
			return 400 + 480*depth + (85-45*depth)*math.Sin(x/length+phase) + (34-30*depth)*math.Sin(x/71+phase*2)
		}
		outline := fmt.Sprintf("M0 %v", height)
		for x := 0.0; x <= c.width; x += 10 {
			outline += fmt.Sprintf("L%v %.1f", x, top(x))
		}
		c.path(fill, outline+"V1000z")
		for x := c.between(40, 300); ridge >= 2 && x < c.width; x += c.between(380, 640) {
			for tree := range 3 {
				foot := x + float64(tree)*62*depth
				c.at(foot, top(foot)+14, depth*c.between(0.7, 1.15), 0, func() {
					c.path(c.darker(fill), "M-6 0V-25H-48L-18-85H-36L-12-135H-24L0-195 24-135H12L36-85H18L48-25H6V0z")
				})
			}
		}
	}
}

func waves(c *canvas) {
	sky(c, 420)
	for row := range 6 {
		if row == 2 {
			c.at(c.focus-[]float64{150, -170, 220}[c.variant%3], 640, 1, -4, func() {
				c.path(c.light, "M8-60V-380Q130-220 150-60z")
				c.path(c.lighter(c.ink(1)), "M-8-60V-310Q-70-160-125-60z")
				c.path(c.deep, "M-150-45H175L120 30H-105z")
			})
		}
		span := 90 + 32*float64(row)
		outline := fmt.Sprintf("M%.0f %vq%v %v %v 0", -c.between(0, 2*span), 520+float64(row*row*6+row*52), span/2, -span/4, span)
		for x := -2 * span; x < c.width; x += span {
			outline += fmt.Sprintf("t%v 0", span)
		}
		water := c.wall.Mix(c.primary, 0.25+0.15*float64(row))
		c.path(water, outline+"V1000H-600z")
		c.line(c.lighter(water), 6, outline)
	}
}

func houses(c *canvas) {
	const street, plot = 860.0, 270.0
	sky(c, 300)
	c.rect(c.floor, 0, street, c.width, height, 0)
	first := -int(c.focus/plot) - 1
	for i := first; c.focus+float64(i-1)*plot < c.width; i++ {
		if kind := i - first + c.variant; !c.solo || i == 0 {
			c.at(c.focus+float64(i)*plot, street, 1, 0, func() { house(c, kind) })
		}
	}
	for x := math.Mod(c.focus+plot*0.5, plot*2); x < c.width; x += plot * 2 {
		c.line(c.deep, 11, "M%v %vv-110", x, street+45)
		c.at(x, street-35, 1, 0, func() { c.solid(c.green(1), "M0 0C-100 0-70-190 0-190S100 0 0 0z", 0, nil) })
	}
}

func house(c *canvas, kind int) {
	storeys := 2 + kind%2
	front := []colour.RGB{c.ink(0), c.light, c.ink(1), c.ink(2)}[kind%4]
	top, pane := -150*float64(storeys)-40, c.light
	if front == c.light {
		pane = c.ink(2)
	}
	c.rect(c.darker(front), 55, top-115, 38, 115, 0)
	if kind%3 == 2 {
		c.path(c.deep, "M-140 %vl35-85h210l35 85z", top)
	} else {
		c.path(front, "M-130 %vL0 %v 130 %[1]vz", top+1, top-130)
		c.line(c.deep, 16, "M-134 %vL0 %v 134 %[1]v", top, top-134)
		c.circle(pane, 0, top-42, 22)
	}
	c.rect(front, -130, top, 260, -top, 0)
	for storey := range storeys {
		for _, x := range []float64{-88, 24} {
			if y := -135 - 150*float64(storey); storey > 0 || x > 0 {
				c.rect(pane, x, y, 64, 88, 4)
				c.line(front, 5, "M%v %vv88m-32-48h64", x+32, y)
			}
		}
	}
	c.arch(c.deep, -56, 0, 72, 140)
}

// columns is an arcade in low sun.
func columns(c *canvas) {
	const base, spring = 850.0, 400.0
	bay := []float64{400, 330, 470}[c.variant%3]
	opening := bay - 130
	stone, within := c.light.Mix(c.accent, 0.16), c.primary
	if c.night {
		stone, within = c.halo, c.deep
	}
	shade := stone.Mix(within, 0.2)
	c.rect(stone, 0, 0, c.width, height, 0)
	c.line(shade, 5, "M0 60H%vM0 118H%[1]vM0 134H%[1]v", c.width)
	for x := 10.0; x < c.width; x += 40 {
		c.rect(shade, x, 76, 20, 26, 0)
	}
	for x := math.Mod(c.focus, bay) - bay; x < c.width+bay; x += bay {
		c.at(x, base, 1, 0, func() {
			c.arch(shade, 0, spring-base+1, opening+56, opening/2+29)
			outline := fmt.Sprintf("M%v 0V%va1 1 0 0 1 %v 0V0z", -opening/2, spring-base, opening)
			c.path(within, outline)
			c.inside(outline, func() {
				c.path(within.Mix(c.secondary, 0.35), "M%v 0L%v-470V0z", -opening/2, opening/2)
				if math.Abs(x-c.focus) < 1 {
					c.at(0, -90, opening/300, 0, func() { lantern(c) })
				}
			})
			c.path(c.accent, "M-14 %vl-7-48h42l-7 48z", spring-base-opening/2+6)
			c.rect(stone.Mix(c.light, 0.6), bay/2-46, spring-base, 92, base-spring, 0)
			c.line(shade, 5, "M%v %vV-40m18 0V%[2]vm18 0V-40m18 0V%[2]v", bay/2-27, spring-base+50)
			c.rect(shade, bay/2-76, spring-base, 152, 26, 3)
			c.rect(shade, bay/2-72, -26, 144, 26, 3)
		})
	}
	for step := range 3 {
		c.rect(stone.Mix(within, 0.1+0.12*float64(step)), 0, base+50*float64(step), c.width, 51, 0)
	}
}

func lantern(c *canvas) {
	c.line(c.accent, 4, "M0-700V-390")
	c.faint(0.2, func() { c.circle(c.accent, 0, -345, 85) })
	c.circle(c.accent, 0, -345, 46)
}

func streetMap(c *canvas) {
	road := c.light
	if c.night {
		road = c.deep
	}
	c.rect(road, 0, 0, c.width, height, 0)
	c.at(c.focus, 560, 1, c.between(-24, -10), func() {
		for x := -6.0; x < 6; x++ {
			for y := -5.0; y < 5; y++ {
				block := c.wall.Mix(c.halo, c.between(0.2, 1))
				if c.random.IntN(9) == 0 {
					block = c.wall.Mix(c.green(1), 0.4)
				}
				c.rect(block, x*220+12, y*170+12, 196, 146, 14)
			}
		}
		c.line(road, 50, "M-1300 0H1300M-900-800L500 900")
		c.line(road, 120, "M-1300 520C-500 200 100 620 520 200S700-600 1200-700")
		c.line(c.wall.Mix(c.secondary, 0.7), 84, "M-1300 520C-500 200 100 620 520 200S700-600 1200-700")
	})
	c.at(c.focus, 560, 1, 0, func() {
		c.faint(0.22, func() { c.ellipse(c.ink(0), 0, 0, 110, 44) })
		c.solid(c.ink(0), "M0 0C-40-70-100-120-100-190a100 100 0 0 1 200 0C100-120 40-70 0 0z", 0, nil)
		c.circle(road, 0, -190, 40)
	})
}
