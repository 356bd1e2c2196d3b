package material

import (
	"cmp"
	"math"
	"slices"
)

const badgeScale = 1.6

// withPricesJoined joins each price to what it is the price of, so that the space between them is not taken for that between columns.
// It takes the boxes in the file's order.
func withPricesJoined(boxes []*box) []*box {
	var prices []*box
	for i, b := range boxes {
		if b.isPrice && !joinTableRow(boxes[:i], b) && !joinToNext(boxes, i) {
			prices = append(prices, b)
		}
	}
	boxes = withoutJoined(boxes)
	standsBelow := func(price *box) bool {
		return slices.ContainsFunc(boxes, func(b *box) bool {
			lined := min(math.Abs(b.x0-price.x0), math.Abs(b.x0+b.x1-price.x0-price.x1)/2) < 0.3*price.size
			return !b.priced && lined && b.y < price.y && b.beside(price, 2.5)
		})
	}
	if 2*count(prices, standsBelow) > len(prices) {
		prices = slices.DeleteFunc(prices, standsBelow)
	}
	slices.SortStableFunc(prices, func(a, b *box) int { return cmp.Compare(a.x0, b.x0) })
	for _, price := range prices {
		item := itemOfPrice(boxes, price)
		if heading := headingOfBadge(boxes, item, price); heading != nil {
			heading.cells, heading.pricesGroup, price.cells = slices.Concat(heading.cells, price.cells), true, nil
		} else if item != nil {
			item.join(price)
		}
	}
	return withoutJoined(boxes)
}

// joinTableRow makes one line of a name, a description and a price that stand side by side, each on as many lines as it needs.
func joinTableRow(before []*box, price *box) bool {
	var cells [][]*box
	for right := price.x0; len(cells) < 2; {
		from := len(before) - 1
		for from > 0 && wraps(before[from-1], before[from]) {
			from--
		}
		if from < 0 {
			return false
		}
		cell, slack := before[from:], sameLine*price.size
		misfits := func(b *box) bool { return b.cells == nil || b.priced || b.x1 > right }
		if slices.ContainsFunc(cell, misfits) || cell[0].y > price.y+slack || cell[len(cell)-1].y < price.y-slack {
			return false
		}
		cells, before, right = slices.Insert(cells, 0, cell), before[:from], cell[0].x0
	}
	for _, lines := range cells {
		for _, b := range lines[1:] {
			lines[0].cells, b.cells = []cell{{text: joinLines(lines[0].text(), b.text())}}, nil
		}
	}
	name := cells[0][0]
	name.join(cells[1][0])
	name.join(price)
	name.y = price.y
	return true
}

func wraps(first, second *box) bool {
	return first.cells != nil && first.size == second.size && first.bold == second.bold && math.Abs(first.x0-second.x0) < 1 &&
		first.y < second.y && first.beside(second, 1.6)
}

// joinToNext is for a price or an item's number that begins its line.
func joinToNext(boxes []*box, at int) bool {
	number := boxes[at]
	if at+1 == len(boxes) || at > 0 && boxes[at-1].beside(number, 1) && boxes[at-1].x0 < number.x0 {
		return false
	}
	next := boxes[at+1]
	if next.isPrice || !next.beside(number, sameLine) || next.x0 < number.x1 || next.x0-number.x1 > 4*number.size {
		return false
	}
	// It may instead be the price of an item in the column before.
	lacksPrice := func(b *box) bool {
		return b.cells != nil && !b.priced && b.beside(number, 0.25) && b.x1 < number.x0 && b.rank() >= next.rank()
	}
	if slices.ContainsFunc(boxes, lacksPrice) {
		return false
	}
	next.cells, next.x0, number.cells = slices.Concat(number.cells, next.cells), number.x0, nil
	next.priced = entryOf(next.line).price != ""
	return true
}

// itemOfPrice is the nearest text before a price on its line, or the first of two lines between which it is centred.
func itemOfPrice(boxes []*box, price *box) *box {
	nearest := func(from, to float64) (found *box) {
		for _, b := range boxes {
			drop := (price.y - b.y) / max(b.size, price.size)
			if b.cells != nil && b != price && b.x1 <= price.x0+1 && drop >= from && drop <= to && (found == nil || b.x1 > found.x1) {
				found = b
			}
		}
		return found
	}
	level, above, below := nearest(-0.25, 0.25), nearest(0.25, 1.1), nearest(-1.1, -0.25)
	isNearer := func(b *box) bool { return b != nil && !b.priced && (level == nil || b.x0 > level.x1) }
	switch {
	case isNearer(above) && (isNearer(below) || level == nil || level.priced && price.x0-level.x1 > 8*price.size):
		return above
	case level == nil && isNearer(below):
		return below
	}
	return level
}

// headingOfBadge is for one large price beside a list of small names that have none.
func headingOfBadge(boxes []*box, item, price *box) (heading *box) {
	if item == nil || item.priced || price.size < badgeScale*item.size {
		return nil
	}
	isAbove := func(b *box) bool {
		return b.cells != nil && b != price && b.x0 < price.x1 && b.x1 > item.x0 && b.y < price.y
	}
	for _, b := range boxes {
		if isAbove(b) && b.size > 1.3*item.size && (heading == nil || b.y > heading.y) {
			heading = b
		}
	}
	if heading == nil || heading.priced || heading.pricesGroup || heading.beside(price, 1.5) ||
		slices.ContainsFunc(boxes, func(b *box) bool {
			return b.priced && b != price && b.x0 < price.x1 && b.x1 > price.x0 && b.beside(price, 4)
		}) {
		return nil
	}
	return heading
}
