package artwork

import "github.com/eveable/eveable/internal/colour"

func (c *canvas) steel() colour.RGB { return c.natural(0x9aa3ab) }

func salon(c *canvas, kind int) {
	body := c.ink(kind)
	switch kind % 4 {
	case 0: // scissors and a comb in a beaker
		c.at(70, -120, 1, 13, func() {
			c.rect(c.ink(kind+1), 18, -430, 30, 430, 12)
			for tooth := -420.0; tooth < -120; tooth += 22 {
				c.line(c.ink(kind+1), 10, "M-24 %vh50", tooth)
			}
		})
		for _, angle := range []float64{-27, 1} {
			c.at(-55, -370, 1, angle, func() {
				c.path(c.steel().Mix(c.light, (angle+27)/90), "M-15-120H15L20 30 0 260-18 30z")
				c.ring(c.darker(body), 20, (angle+13)*1.4, -165, 46)
			})
		}
		c.circle(c.deep, -55, -370, 9)
		c.solid(body, "M-115 0L-140-230H140L115 0z", 60, func() { c.line(c.lighter(body), 9, "M-150-170H150M-150-140H150") })
	case 1: // a pump bottle
		c.line(c.deep, 26, "M0-470V-545H-85l-14 14")
		c.rect(c.deep, -38, -490, 76, 70, 8)
		c.solid(body, "M-85 0Q-110 0-110-25V-350Q-110-430 0-430T110-350V-25Q110 0 85 0z", 55, c.label(body, -290, 200))
	case 2: // a jar
		c.solid(body, "M-130 0Q-160 0-160-30V-210H160V-30Q160 0 130 0z", 85, c.label(body, -175, 135))
		c.rect(c.ink(kind+1), -168, -275, 336, 70, 12)
	default: // a mirror
		c.path(c.darker(body), "M-100 0Q-14-20-14-90V-200H14V-90Q14-20 100 0z")
		c.circle(body, 0, -370, 185)
		c.circle(c.light.Mix(c.secondary, 0.3), 0, -370, 158)
		c.line(c.light, 16, "M-95-385L-15-465M-70-320L45-435")
	}
}

func tools(c *canvas, kind int) {
	body, wood := c.ink(kind), c.natural(0xc8935a)
	switch kind % 3 {
	case 0: // a toolbox
		c.at(-95, -150, 1, -14, func() {
			c.rect(wood, -17, -330, 34, 330, 10)
			c.path(c.steel(), "M-95-385H30Q95-380 115-315Q70-345 30-325H-95z")
		})
		c.at(105, -150, 1, 15, func() {
			c.rect(c.steel(), -19, -270, 38, 270, 10)
			c.path(c.steel(), "M-24-375A66 66 0 1 0 24-375V-310H-24z")
		})
		c.line(c.steel(), 12, "M8-200V-380")
		c.line(c.ink(kind+1), 42, "M8-350V-440")
		c.solid(body, "M-195 0Q-215 0-215-20V-235H215V-20Q215 0 195 0z", 130, func() { c.rect(c.darker(body), -220, -235, 440, 62, 0) })
		c.rect(c.light, -135, -198, 40, 62, 6)
		c.rect(c.light, 95, -198, 40, 62, 6)
	case 1: // paint and a brush
		c.at(30, -250, 1, 14, func() {
			c.path(wood, "M-52-70V-95L-15-140V-290a15 15 0 0 1 30 0V-140L52-95V-70z")
			c.rect(c.steel(), -54, -75, 108, 42, 3)
			c.rect(c.deep, -52, -33, 104, 90, 0)
		})
		c.solid(c.light, "M-145 0V-280H145V0z", 80, func() {
			c.path(body, "M-145-280V-200a29 29 0 0 0 58 0a29 29 0 0 1 58 0v70a29 29 0 0 0 58 0v-80a29 29 0 0 1 58 0a29 29 0 0 0 58 0V-280z")
		})
		c.rect(c.steel(), -154, -292, 308, 20, 8)
	default: // a tap
		c.line(c.steel(), 52, "M-90-30V-380a100 100 0 0 1 200 0v25")
		c.line(body, 26, "M-90-150H-185M-185-195v90")
		c.rect(c.darker(c.steel()), -150, -40, 120, 40, 8)
		c.path(body, "M110-290C190-190 160-135 110-135S30-190 110-290z")
	}
}

func bicycle(c *canvas, kind int) {
	c.at(0, -150, 1, 0, func() {
		for _, x := range []float64{-225, 225} {
			c.at(x, 0, 1, 0, func() {
				c.around(8, func(int) { c.line(c.steel(), 3, "M0-140V140") })
				c.ring(c.figure(), 16, 0, 0, 142)
			})
		}
		c.line(c.ink(kind), 18, "M-225 0L-100-205H150L-30 5zM-30 5L-115-250M225 0L135-270")
		c.line(c.figure(), 16, "M135-270h55c55 0 55 75 0 75M-30 5l35 60h35")
		c.path(c.figure(), "M-175-275Q-120-290-55-262Q-120-240-170-250z")
		c.circle(c.ink(kind+1), -30, 5, 32)
	})
}

func camera(c *canvas, kind int) {
	body := c.ink(kind)
	if kind%2 == 1 { // a framed print
		c.rect(body, -185, -470, 370, 470, 6)
		c.rect(c.light, -163, -448, 326, 426, 0)
		c.rect(c.lighter(c.secondary), -125, -410, 250, 350, 0)
		c.circle(c.accent, 40, -300, 48)
		c.path(c.primary, "M-125-60V-170L-50-260 25-165 65-205 125-140V-60z")
		return
	}
	c.line(c.figure(), 16, "M0-290V-8M0-280L-135-8M0-280L135-8")
	c.rect(c.ink(kind+1), -160, -585, 60, 40, 8)
	c.solid(body, "M-175-290Q-205-290-205-320V-530Q-205-560-175-560H-75L-50-615H50L75-560H175Q205-560 205-530V-320Q205-290 175-290z", 130,
		func() { c.rect(c.light, -210, -620, 420, 125, 0) })
	c.circle(c.deep, 0, -425, 112)
	c.ring(c.light, 9, 0, -425, 88)
	c.circle(c.ink(kind+2), 0, -425, 56)
	c.circle(c.light, -20, -446, 14)
}
